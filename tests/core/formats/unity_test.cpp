#include "analysis/materials.h"
#include "bake/merge.h"
#include "compare/archive_diff.h"
#include "compare/nearest.h"
#include "model/combine.h"
#include "pso/text.h"
#include "query/labels.h"
#include "recipe/derive.h"
#include "recipe/recipe_editor.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonObject>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

constexpr auto extension = ".graphicsstate";

Path smallFile()
{
    return testData("v1/small.graphicsstate");
}
Result<Archive> readText(std::string_view text)
{
    return readBytes({text.begin(), text.end()});
}

} // namespace

class UnityTest : public QObject {
    Q_OBJECT

    const std::string m_text = unityFile();

private Q_SLOTS:
    void version2TellsPassesApartByTheirActions()
    {
        auto document = nlohmann::ordered_json::parse(m_text);
        document["serializedVersion"] = "2";
        auto& passes = document["m_RenderPassInfoMap"];
        passes.push_back(passes[0]);
        for (int action = 0; auto& pass : passes) {
            pass["first"] = 2 + action;
            for (auto& attachment : pass["second"]["attachments"])
                attachment.update({{"loadAction", action}, {"storeAction", 0}, {"sampleCount", 1}});
            ++action;
        }
        auto& entries = document["m_VariantInfoMap"][0]["second"]["graphicsStateInfoSet"];
        entries[1].update({{"wireframe", false}, {"renderPass", 3}});

        const Scratch scratch;
        const Path path = scratch.write("phone.graphicsstate", document.dump());
        QCOMPARE(openFile(path).size(), 2U);
        QVERIFY(encoded(openFile(path), extension) == contentOf(path));
        const QJsonValue causes = cli({"causes", path, "--json"}).json()["causes"];
        QCOMPARE(causes[0]["axis"], "extra.load_actions");
        QCOMPARE(causes[0]["saves"], 1);
        QVERIFY(cli({"merge", path, smallFile(), "-o", scratch / "both.graphicsstate"})
                    .errors.contains("serializedVersion"));
    }

    void theNearestVariantHasTheFewestOtherKeywords()
    {
        const auto traceOf = [&](unsigned seed) {
            auto document = nlohmann::ordered_json::parse(m_text);
            auto variant = document["m_VariantInfoMap"][0];
            std::mt19937 random(seed);
            for (std::size_t i = 0; i < 100; ++i) {
                std::string keywords = "_BASE";
                for (int count = 0; count < 6; ++count)
                    keywords += fmt::format(" _K{}", random() % (count < 4 ? 8 : 150));
                variant["first"]["Hash"] = fmt::format("{:032x}", random());
                variant["second"]["keywordNames"] = keywords;
                document["m_VariantInfoMap"][i] = variant;
            }
            return must(readText(document.dump()));
        };
        const Archive shipped = traceOf(1);
        const Archive capture = traceOf(2);
        Job job;
        const Coverage coverage = must(coverageOf(shipped, capture, job));
        for (PipelineIndex i = 0; i < capture.size(); i += 7) {
            const auto changesTo = [&, wanted = ShaderVariant::of(capture, capture[i])](const Pipeline& other) {
                return countKeywordChanges(wanted.keywords, ShaderVariant::of(shipped, other).keywords);
            };
            QCOMPARE(changesTo(shipped[coverage.closest[i].pipeline]),
                     changesTo(*std::ranges::min_element(shipped.pipelines(), {}, changesTo)));
        }
    }

    void readsTheCorpus_data()
    {
        REQUIRE_CORPUS();
        QTest::addColumn<QJsonObject>("expected");
        const QJsonObject all = jsonOf(corpus("unity/expected.json")).toObject();
        for (const QString& file : all.keys())
            QTest::newRow(qPrintable(file)) << all[file].toObject();
    }

    void readsTheCorpus()
    {
        QFETCH(const QJsonObject, expected);
        const Path path = corpus("unity") / QTest::currentDataTag();
        const Archive archive = openFile(path);
        const Sharing sharing(archive);
        const MaterialCounts materials = countMaterials(archive, sharing);
        QCOMPARE(codesOf(archive.findings), QStringList{"no_checksum"});
        QCOMPARE(int(archive.size()), expected["states"].toInt());
        QCOMPARE(int(sharing.totals(ComponentKind::metadata).unique), expected["variants"].toInt());
        QCOMPARE(int(materials.tables[0].rows.size()), expected["shader_names"].toInt());
        QCOMPARE(int(materials.unused.size()), expected["variants_without_state"].toInt());
        for (const auto& [table, shared] : {std::pair{"vertexLayout", std::vector{Slot::vertexLayout}},
                                            {"renderPass", {Slot::pass}},
                                            {"renderState", {Slot::blend, Slot::rasterizer, Slot::depthStencil}}}) {
            std::map<ContentId, int> users;
            for (const Pipeline& pipeline : archive.pipelines())
                ++users[keyOfSlots(archive, pipeline, slotsWhere([&, &wanted = shared](Slot slot) {
                                       return std::ranges::count(wanted, slot) > 0;
                                   }))];
            QCOMPARE(int(users.size()), expected[table]["distinct_contents"].toInt());
            QCOMPARE(std::ranges::max_element(users, {}, [](const auto& entry) { return entry.second; })->second,
                     expected[table]["max_users"].toInt());
        }
        QVERIFY(encoded(archive, extension) == contentOf(path));
        Job job; // Pruning builds the document afresh, where an untouched file is only copied.
        const Blob rebuilt =
            joined(must(planBake(archive, {.format = &usualFormatOf(archive), .prune = true}, job)).encoded.pieces);
        QVERIFY(rebuilt == contentOf(path));
    }

    void mapsARealTrace()
    {
        REQUIRE_CORPUS();
        const Archive archive = openFile(corpus("unity/urp-deferred.graphicsstate"));
        const std::string& bloom = archive[0].name;
        QVERIFY(bloom.starts_with("Hidden/Universal Render Pipeline/Bloom 0.1 [_BLOOM_HQ] "));
        QCOMPARE(valueOf(archive, bloom, "raster.cull"), "none");
        QCOMPARE(valueOf(archive, bloom, "blend.rt0.enable"), "false");
        QCOMPARE(valueOf(archive, bloom, "targets.rt0"), "B10G11R11_UFLOAT_PACK32");
        QVERIFY(namesOf(archive, "keyword=_bloom_hq").contains(QString::fromStdString(bloom)));
        QCOMPARE(namesOf(archive, "keyword=_BLOOM"), QStringList());
    }

    void mapsASmallFile()
    {
        const Archive archive = openFile(smallFile());
        QVERIFY(archive[0].name.starts_with("Emberfall/Rock 0.0 [_FOG _WET] "));
        QCOMPARE(namesOf(archive, "keyword=_WET raster.cull=back targets.rt0=R8G8B8A8_UNORM").size(), 2);
        QCOMPARE(namesOf(archive, "raster.fill=wireframe").size(), 1);

        const Archive alphaOnly = must(readText(pso::replaced(m_text, "\"writeMask\":15", "\"writeMask\":1")));
        QCOMPARE(valueOf(alphaOnly, alphaOnly[0].name, "blend.rt0.write_mask"), "a");
    }

    void readsTheSameHoweverItWasSaved()
    {
        const std::string sortedAndIndented = nlohmann::json::parse(m_text).dump(4);
        for (const std::string& text : {"\xef\xbb\xbf" + m_text, pso::replaced(sortedAndIndented, "\n", "\r\n"),
                                        pso::replaced(m_text, ".0,", ","), sortedAndIndented}) {
            const Archive archive = must(readText(text));
            QCOMPARE(namesOf(archive), namesOf(openFile(smallFile())));
            QVERIFY(pso::asText(encoded(archive, extension)) == text);
        }
    }

    void keysNeedAllTheirBits()
    {
        const Archive archive = must(readText(
            pso::replaced(m_text, "\"renderState\":18000000000000000003", "\"renderState\":18000000000000000002")));
        QCOMPARE(archive.findings.at(0).code, Code::danglingReference);
        QCOMPARE(namesOf(archive, "status=incomplete"), toList(archive.findings[0].pipelines));
        QVERIFY(errorOf(readText(pso::replaced(m_text, "18000000000000000003", "1.8e19"))).contains("floating point"));
        QVERIFY(errorOf(readText(m_text.substr(0, m_text.size() / 2))).contains("cut short"));
    }

    void aVariantGetsANewKeyAndSaysThatThisIsUntried()
    {
        const Scratch scratch;
        const Path path = scratch.copy(smallFile());
        const Project project = openProject(path);
        const Derived derived =
            must(deriveVariants(project, {.base = project.archive()[0].name,
                                          .name = "mine",
                                          .presets = {"additive", "wireframe", "decal-bias", "stencil-write"}}));
        const BakeResult report = must(bakeTo(derived.project.archive(), path));
        QVERIFY(toList(report.losses).join(' ').contains("untried"));
        const Archive baked = openFile(path);
        QCOMPARE(baked.size(), 3U);
        QCOMPARE(baked.state(pipelineOf(baked, report.names.at(firstIdOf("mine")))),
                 derived.project.archive().state(pipelineOf(derived.project.archive(), "mine")));
    }

    void aRecipeBakesOverItsImportAgainAndAgain()
    {
        const Scratch scratch;
        const Path path = scratch.copy(smallFile());
        const std::string base = openFile(path)[0].name;
        const Recipe recipe{.imports = {fileName(path)},
                            .edits = {{base, settings("raster.cull=front")}},
                            .variants = {{"mine", base, {"multiply"}}}};
        const Path recipePath = scratch.write("again.pso.json", formatRecipe(recipe));
        must(bakeTo(openFile(recipePath), path));
        const Blob once = contentOf(path);
        must(bakeTo(openFile(recipePath), path));
        QVERIFY(contentOf(path) == once);
    }

    void whatUnityCannotHoldIsRefused()
    {
        const Scratch scratch;
        const Project project = openProject(smallFile());
        const auto variantWith = [&](const char* assignment) {
            return deriveVariants(project, {.base = project.archive()[0].name, .assignments = {assignment}});
        };
        QVERIFY(errorOf(variantWith("blend.rt0.src=src1_color")).contains("Unity has no"));
        QVERIFY(errorOf(bakeTo(must(variantWith("raster.depth_bias=0.25")).project.archive(),
                               scratch / "out.graphicsstate"))
                    .contains("cannot hold"));
        for (const auto* output : {"out.psoa", "out.foz", "out.sodb"})
            QCOMPARE(bakeTo(project.archive(), scratch / output).error().code, Code::cannotConvert);
        QCOMPARE(bakeTo(openFile(testData("v1/small.psoa")), scratch / "out.graphicsstate").error().code,
                 Code::cannotConvert);
    }
};

KILN_TEST(UnityTest)
#include "unity_test.moc"
