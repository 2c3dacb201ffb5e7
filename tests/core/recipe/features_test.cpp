#include "analysis/causes.h"
#include "analysis/keywords.h"
#include "base/numbering.h"
#include "pso/text.h"
#include "query/query.h"
#include "recipe/feature_plan.h"
#include "recipe/previews.h"
#include "recipe/recipe_editor.h"
#include "recipe/stage_sources.h"
#include "support/fixtures.h"
#include "support/test_main.h"
#include "workspace/recipe_merge.h"

#include <QJsonArray>

#include <random>

using namespace psokiln;
using namespace psokiln::test;

/// One entry as a whole material, and its defines as keywords.
class FeaturesTest : public QObject {
    Q_OBJECT

    Project openEdited(const char* file, std::string_view from = "{", std::string_view to = "{") const
    {
        return openProject(m_folder->write(file, pso::replaced(pso::asText(contentOf(*m_folder / file)), from, to)));
    }

    static Project edited(const Project& project, const std::function<Result<>(RecipeEditor&)>& edit)
    {
        RecipeEditor editor(project);
        must(edit(editor));
        return must(editor.finish());
    }

    static QStringList causesOf(const Archive& archive)
    {
        Job job;
        const CauseRanking ranking =
            must(CauseAnalysis::of(archive, Comparison::effect, job)).rank(countUpTo(archive.size()));
        QStringList lines{QString::number(ranking.total)};
        for (const Cause& cause : ranking.causes)
            lines.append(QString::fromStdString(fmt::format("{} {}", cause.axis, cause.saves)));
        return lines;
    }

    std::optional<Scratch> m_folder;

private Q_SLOTS:
    void init() { m_folder.emplace().copyFolder(testData("features")); }

    void everyCombinationIsAPipeline()
    {
        const Project project = openEdited("rock.pso.json");
        QCOMPARE(namesOf(project.archive()),
                 QStringList({"rock", "rock+QUALITY-2", "rock+QUALITY-3", "rock+SNOW", "rock+QUALITY-2+SNOW",
                              "rock+QUALITY-3+SNOW", "rock+WET", "rock+QUALITY-2+WET", "rock+QUALITY-3+WET"}));
        const Project byHand =
            openProject(m_folder->write("hand.pso.json", R"({"version": 1, "include": "lib", "pipelines": [
            {"name": "it", "shaders": {"vs": "mesh.vert", "ps": {"file": "rock.frag", "defines": ["WET", "QUALITY=3"]}}}]})"));
        QCOMPARE(valueOf(project.archive(), "rock+QUALITY-3+WET", "shader.ps"),
                 valueOf(byHand.archive(), "it", "shader.ps"));
    }

    void passesAndLayoutsChangeWhatTheyName()
    {
        const Project project = openEdited("library.pso.json");
        const Archive& archive = project.archive();
        QCOMPARE(archive.size(), 24U);
        QCOMPARE(namesOf(archive, "shader.ps=absent").size(), 6);
        QCOMPARE(valueOf(archive, "rock/shadow/skinned+WET", "vertex.count"), "2");
        QCOMPARE(valueOf(archive, "rock/shadow", "targets.count"), "0");
        QCOMPARE(valueOf(archive, "rock/skinned", "targets.count"), "1");
        for (const QString& earlier : namesOf(openEdited("rock.pso.json").archive())) // New axes rename nothing.
            QCOMPARE(valueOf(archive, earlier.toStdString(), "shader.ps"),
                     valueOf(openEdited("rock.pso.json").archive(), earlier.toStdString(), "shader.ps"));
        QCOMPARE(formatRecipe(project.recipe()), pso::asText(contentOf(*m_folder / "library.pso.json")));
        QCOMPARE(project.recipe().respelledFor(*m_folder / "lib").respelledFor(m_folder->folder()), project.recipe());
    }

    void mistakesAreNamed_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        QTest::newRow("feature") << R"({"WET": true)" << R"({"WETT": true)"
                                 << R"(no feature "WETT". Did you mean "WET"?)";
        QTest::newRow("value") << R"({"WET": true)" << R"({"QUALITY": 7)" << "QUALITY is never 7";
        QTest::newRow("repeat") << "[1, 2, 3]" << "[1, 1]" << "values that all differ";
        QTest::newRow("name") << R"("QUALITY")" << R"("A B")" << "letters, digits and underscores";
        QTest::newRow("all") << R"({"WET": true, "SNOW": true})" << R"({"WET": [true, false]})"
                             << "Every one of its combinations";
        QTest::newRow("compile") << "[1, 2, 3]" << R"([1, "nothing"])" << R"(Pipeline "rock+QUALITY-nothing")";
        QTest::newRow("clash") << R"("pipelines")"
                               << R"("variants": [{"name": "rock+WET", "base": "rock"}], "pipelines")"
                               << "another pipeline has that name";
    }

    void mistakesAreNamed()
    {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        QFETCH(const QString, message);
        const std::string text =
            pso::replaced(pso::asText(contentOf(*m_folder / "rock.pso.json")), from.toStdString(), to.toStdString());
        const QString error = errorOf(tryOpen(m_folder->write("rock.pso.json", text)));
        QVERIFY2(error.contains(message), qPrintable(error));
    }

    void theLimitCoversFeaturesAndMatrices()
    {
        PipelineEntry entry{"many", {{Stage::vs, "missing.vert"}}};
        for (int i = 0; i < 40; ++i)
            entry.features.push_back({fmt::format("F{}", i), parseValues("off, on")});
        QCOMPARE(combinationsOf(entry).error().code, Code::overLimit);
        for (std::size_t one = 0; one < entry.features.size(); ++one) {
            for (std::size_t other = 0; other < one; ++other)
                entry.exclusions.push_back(exclusionOf(entry.features[one], entry.features[other]));
        }
        QCOMPARE(must(combinationsOf(entry)).size(), 41U);

        const Project project = openEdited("rock.pso.json");
        Recipe recipe = project.recipe();
        const std::vector<std::string> thousand(1000, "base");
        recipe.matrices.push_back({"{base}{a}{b}", {}, {"rock"}, {{"a", thousand}, {"b", thousand}}});
        QCOMPARE(project.withRecipe(recipe).error().code, Code::overLimit);
    }

    void keywordsAreInTheArchiveToo()
    {
        const Project project = openEdited(
            "rock.pso.json", R"("pipelines")",
            R"("matrices": [{"name": "{base}/{faces}", "where": "keyword=WET", "axes": {"faces": ["two-sided"]}}], "pipelines")");
        for (const Archive& archive : {project.archive(), must(readBytes(encoded(project.archive(), ".psoa")))}) {
            QCOMPARE(namesOf(archive, "keyword=wet").size(), 6);
            QCOMPARE(namesOf(archive, "keyword=QUALITY").size(), 12);
            QCOMPARE(namesOf(archive, "keyword=QUALITY=2 keyword!=WET material=rock"),
                     QStringList({"rock+QUALITY-2", "rock+QUALITY-2+SNOW"}));
            QCOMPARE(namesOf(archive, "keywords=QUALITY=1"), QStringList("rock"));
            QCOMPARE(causesOf(archive), QStringList({"12", "keyword=QUALITY 8", "keyword=SNOW 3", "keyword=WET 3",
                                                     "raster 3", "raster.cull 3"}));
        }
        QVERIFY(cli({"bake", *m_folder / "rock.pso.json", "-o", *m_folder / "rock.foz"})
                    .output.contains("Keywords are left out."));
    }

    void aStageThatIsTakenOverLosesItsKeywords()
    {
        const Project project = openProject(
            m_folder->write("game.pso.json", R"({"version": 1, "import": "library.pso.json", "include": "lib",
            "edits": [{"name": "rock/skinned+WET", "shaders": {"ps": {"file": "rock.frag", "defines": "SNOW"}}}]})"));
        QCOMPARE(toList(pipelineOf(project.archive(), "rock/skinned+WET").defines()), QStringList({"SKINNED", "SNOW"}));
    }

    void theFrozenMaterialStillOpens()
    {
        const Archive frozen = openFile(testData("v1/material.psoa"));
        QCOMPARE(toList(pipelineOf(frozen, "rock/skinned+QUALITY-2+WET").defines()),
                 QStringList({"QUALITY=2", "SKINNED", "WET"}));
        const Recipe recipe = must(readRecipeFile(testData("v1/material.pso.json")));
        QCOMPARE(toList(namesMadeBy(recipe.pipelines.at(0))), namesOf(frozen));
        QCOMPARE(recipe.budgets.size(), 2U);
    }

    void aSavingIsWhatTheCutRemoves()
    {
        const Project project = openEdited("library.pso.json");
        const QStringList causes = causesOf(project.archive());
        QCOMPARE(causes,
                 QStringList({"20", "keyword=QUALITY 12", "keyword=SKINNED 10", "keyword=SNOW 6", "keyword=WET 6"}));
        for (const std::string feature : {"QUALITY", "SNOW", "WET"}) {
            const Project cut = edited(project, [&](RecipeEditor& it) {
                return it.cutFeatures(std::array<std::string, 1>{"rock"}, {&feature, 1});
            });
            QVERIFY(causes.contains(QString::fromStdString(
                fmt::format("keyword={} {}", feature, 20 - causesOf(cut.archive())[0].toInt()))));
            QCOMPARE(must(parseRecipe(pso::asBytes(formatRecipe(cut.recipe())), *m_folder / "cut.pso.json")),
                     cut.recipe());
        }
    }

    void aFeatureThatChangesNothingIsPointedOut()
    {
        const Project project = openEdited("rock.pso.json", "WET", "WETT");
        QCOMPARE(project.archive().findings.at(0).message,
                 R"(The feature WETT of "rock" never changes the code, so it only adds names.)");
        QCOMPARE(causesOf(project.archive()),
                 QStringList({"6", "keyword=QUALITY 4", "keyword=SNOW 3", "keyword=WETT 0"}));
    }

    void definesThatTakeEachOthersPlaceAreOneCause()
    {
        const Project project = openEdited("rock.pso.json", R"({"WET": true, "SNOW": true})",
                                           R"({"WET": true, "SNOW": true}, {"WET": false, "SNOW": false})");
        QCOMPARE(causesOf(project.archive()), QStringList({"6", "keywords 5", "keyword=QUALITY 4"}));
    }

    void aConstantWouldSaveShaders()
    {
        const Project project = openEdited("library.pso.json");
        const std::vector<KeywordUse> uses = keywordUses(project.archive(), countUpTo(project.archive().size()));
        QCOMPARE(findIn(uses, "QUALITY", &KeywordUse::name)->savingAsConstant(project.archive()).value().shaders, 6U);
        QVERIFY(
            !findIn(uses, "SKINNED", &KeywordUse::name)->savingAsConstant(project.archive())); // It has another input.
    }

    void anEditOfAllCombinationsIsSaidOnce()
    {
        const Project project = openEdited("library.pso.json");
        const auto set = [&](std::string_view query, std::string_view state) {
            return edited(project, [&](RecipeEditor& editor) {
                for (const QString& name : namesOf(project.archive(), query))
                    must(editor.set(name.toStdString(), settings(state)));
                return Result<>();
            });
        };
        for (const auto& [query, edits] : {std::pair("", 0U), {"shadow", 0U}, {"keyword=WET", 8U}}) {
            const Project result = set(query, "raster.cull=none");
            QCOMPARE(namesOf(result.archive(), "cull=none"), namesOf(project.archive(), query));
            QCOMPARE(result.recipe().edits.size(), edits);
        }
        QCOMPARE(
            namesOf(set("name=rock/shadow", "targets.depth=D16_UNORM").archive(), "targets.depth=D16_UNORM").size(), 6);
    }

    void combinationsShareAPreviewAndFollowTheirMaterial()
    {
        Project project = openEdited("rock.pso.json");
        const MaterialSetting white{ParameterKind::texture, "puddles", "white"};
        project = edited(project, [&](RecipeEditor& it) { return it.setPreview("rock+WET", white); });
        project = edited(project, [](RecipeEditor& it) {
            return it.createVariant("rock+WET", "puddle", settings("raster.cull=none"));
        });
        QVERIFY(errorOf(RecipeEditor(project).rename("rock+WET", "mud")).contains(R"(Rename "rock")"));
        project = edited(project, [](RecipeEditor& it) { return it.rename("rock", "stone"); });
        project = edited(project, [](RecipeEditor& it) { return it.duplicate("stone+SNOW").map([](const auto&) {}); });
        project = edited(project, [](RecipeEditor& it) { return it.remove(std::array<std::string, 1>{"stone"}); });
        QCOMPARE(project.archive().size(), 10U);
        QVERIFY(project.archive().findings.empty());
        for (const Pipeline& pipeline : project.archive().pipelines())
            QCOMPARE(materialOf(project, pipeline), Material{white});
        QCOMPARE(valueOf(project.archive(), "stone+SNOW-copy", "shader.ps"),
                 valueOf(project.archive(), "stone+SNOW", "shader.ps"));
        QCOMPARE(sourceFilesOf(project, pipelineOf(project.archive(), "puddle"), Stage::ps).size(), 2U);
    }

    void deletingCombinationsExcludesExactlyThose()
    {
        const Project project = openEdited("library.pso.json");
        for (unsigned seed = 1; seed <= 20; ++seed) {
            std::mt19937 random(seed);
            std::vector<std::string> going;
            QStringList staying;
            for (const Pipeline& it : project.archive().pipelines()) {
                if (random() % 3 == 0)
                    going.push_back(it.name);
                else
                    staying.append(QString::fromStdString(it.name));
            }
            const Recipe recipe = edited(project, [&](RecipeEditor& it) { return it.remove(going); }).recipe();
            QCOMPARE(namesOf(openProject(m_folder->write("less.pso.json", formatRecipe(recipe))).archive()), staying);
        }
        const auto wet = project.archive().namesOf(must(Query::select(project.archive(), "keyword=WET")));
        QCOMPARE(
            edited(project, [&](RecipeEditor& it) { return it.remove(wet); }).recipe().pipelines[0].exclusions.back(),
            Exclusion({{"WET", {"true"}}}));
    }

    void aCutMeetsATeammatesVariant()
    {
        const Project project = openEdited("rock.pso.json");
        const std::array<std::string, 1> wet{"WET"};
        const Project ours =
            edited(project, [&](RecipeEditor& it) { return it.cutFeatures(std::array<std::string, 1>{"rock"}, wet); });
        const Project theirs =
            edited(project, [](RecipeEditor& it) { return it.createVariant("rock+WET", "puddle", {}); });
        for (const auto& [winner, pipelines] : {std::pair(Side::ours, 6U), {Side::theirs, 10U}}) {
            const MergedRecipe merged = mergeRecipes(project.recipe(), ours.recipe(), theirs.recipe(), {}, winner);
            QCOMPARE(merged.conflicts.size(), 1U);
            QCOMPARE(must(project.withRecipe(merged.recipe)).archive().size(), pipelines);
        }
    }

    void switchesAreFoundAndCounted()
    {
        const Project project = openEdited("rock.pso.json");
        const PipelineEntry& entry = project.recipe().pipelines[0];
        const auto offered = mapped(featuresOffered(project.recipe(), entry),
                                    [](const Feature& it) { return it.name + ": " + valuesText(it); });
        QCOMPARE(toList(offered), QStringList({"SKINNED: off, on", "SHADOW: off, on", "WET: off, on",
                                               "QUALITY: 1, 2, 3", "SNOW: off, on"}));
        Job job;
        const FeaturePlan plan = must(planFeatures(project.recipe(), entry, job));
        QCOMPARE(std::pair(plan.pipelines, plan.shaders), (std::pair<std::uint64_t, std::uint64_t>(9, 10)));
        const double real =
            cli({"info", *m_folder / "rock.pso.json", "--json"}).json()["components"]["shader"]["bytes"].toDouble();
        QVERIFY(plan.bytes > real / 2 && plan.bytes < real * 2);
    }

    void aRecipeImportsAnother()
    {
        const Path game =
            m_folder->write("game/game.pso.json", R"({"version": 1, "output": "game.psoa", "import": "../rock.pso.json",
            "remove": "rock+SNOW", "variants": [{"name": "puddle", "base": "rock+WET", "preset": "two-sided"}]})");
        const Project project = openProject(game);
        QCOMPARE(namesOf(project.archive(), "keyword=WET").size(), 4);
        QCOMPARE(project.archive().size(), 9U);
        QCOMPARE(sourceFilesOf(project, pipelineOf(project.archive(), "puddle"), Stage::ps).at(0),
                 *m_folder / "rock.frag");

        QCOMPARE(cli({"bake", game, "--depfile", *m_folder / "game.d"}).exitCode, 0);
        const QString rule = QString::fromUtf8(QByteArrayView(contentOf(*m_folder / "game.d")));
        QVERIFY(rule.contains("weather.glsl") && rule.contains("rock.pso.json"));
        openEdited("rock.pso.json", "[1, 2, 3]", "[2, 3]");
        QCOMPARE(cli({"verify", *m_folder / "game/game.psoa", "--recipe", game}).exitCode, 1);

        openEdited("rock.pso.json", R"("targets.depth": "D32_SFLOAT")", R"("targets.depth": "R8G8B8A8_UNORM")");
        QVERIFY(cli({"bake", game}).errors.contains("Nothing was baked")); // Its errors are not taken for a capture's.
        m_folder->write("rock.pso.json", R"({"version": 1, "import": "game/game.pso.json"})");
        QVERIFY(errorOf(tryOpen(game)).contains("imports itself"));
    }
};

KILN_TEST(FeaturesTest)
#include "features_test.moc"
