#include "pso/text.h"
#include "recipe/new_pipeline.h"
#include "recipe/previews.h"
#include "recipe/recipe_editor.h"
#include "shader/compile/entry_points.h"
#include "support/fixtures.h"
#include "support/test_main.h"
#include "workspace/recipe_merge.h"

using namespace psokiln;
using namespace psokiln::test;

namespace {

Project afterEdit(const Project& project, const std::function<Result<>(RecipeEditor&)>& edit)
{
    RecipeEditor editor(project);
    must(edit(editor));
    return must(editor.finish());
}

Project withConstant(const Project& project, const std::string& name, std::string_view assignment)
{
    return afterEdit(project, [&](RecipeEditor& it) {
        return it.setPreview(name, must(MaterialSetting::parse(ParameterKind::constant, assignment)));
    });
}

double constantOf(const Project& project, std::string_view pipeline, const std::string& name)
{
    const Material material = materialOf(project, pipelineOf(project.archive(), pipeline));
    const MaterialSetting* setting = findSetting(material, {ParameterKind::constant, name});
    return setting ? setting->component(0) : -1;
}

} // namespace

/// Pipelines that a recipe makes from shader files, and their previews.
class OwnPipelinesTest : public QObject {
    Q_OBJECT

    Project m_game = openProject(testData("preview/game.pso.json"));

private Q_SLOTS:
    void entryPointsAreToldFromHelpers()
    {
        QStringList found;
        for (const pso::EntryPoint& each : must(findEntryPoints({testData("preview/lava.hlsl")})))
            found.append(QString::fromStdString(std::string(name(each.stage)) + ':' + each.name));
        QCOMPARE(found.join(' '), "vs:VSMain ps:PSMain ps:normals ps:ticking vs:lost ps:endless cs:cool");
        QCOMPARE(must(findEntryPoints({sample("shaders/surface.hlsl")})).size(), 9U);
        QCOMPARE(must(findEntryPoints({sample("shaders/mesh.hlsl")})).at(0).stage, Stage::vs);
        QCOMPARE(must(findEntryPoints({testData("preview/kinds.frag")})).at(0).stage, Stage::ps);
    }

    void aProjectIsProposedFromItsShaders()
    {
        const Scratch scratch;
        const std::array files{scratch.copy(testData("preview/lava.hlsl"))};
        Recipe draft{.folder = scratch.folder()};
        QVERIFY(errorOf(proposeEntry(draft, files)).contains("frame.hlsli"));
        scratch.copy(testData("preview/frame.hlsli"));
        draft.pipelines = {must(proposeEntry(draft, files))};

        Job job;
        const Path path = unusedRecipePath(files[0]);
        must(createProject(path, draft, job));
        const Project project = openProject(scratch / "lava.pso.json");
        QCOMPARE(valueOf(project.archive(), "lava", "vertex.attr2.format"), "R32G32_SFLOAT");
        QCOMPARE(valueOf(project.archive(), "lava", "targets.rt0"), "R8G8B8A8_UNORM");
        QCOMPARE(findSetting(project.recipe().pipelines[0].vertexLayout->at(1), "vertex.attr0.semantic")->value,
                 "NORMAL");
        QVERIFY(errorOf(createProject(path, draft, job)).contains("exists already"));
        QCOMPARE(fileName(unusedRecipePath(files[0])), "lava-2.pso.json");
    }

    void aLonePixelShaderGetsAVertexShader()
    {
        for (const auto& [file, entry] : {std::pair("lava.hlsl", "normals"), {"kinds.frag", ""}}) {
            const Scratch scratch;
            scratch.copyFolder(testData("preview"));
            Job job;
            must(createProject(scratch / "a.pso.json",
                               {.folder = scratch.folder(), .pipelines = {{"it", {{Stage::ps, file, entry}}}}}, job));
            QCOMPARE(openProject(scratch / "a.pso.json").recipe().pipelines[0].shaders[0].file, "a.vs.hlsl");
            QCOMPARE(cli({"lint", scratch / "a.pso.json"}).exitCode, 0);
        }
    }

    void sourcesAsWindowsSavesThemBakeTheSame()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("preview"));
        const auto textOf = [&](const char* file) {
            return pso::replaced(pso::asText(contentOf(scratch / file)), "\n", "\r\n");
        };
        const std::string source = pso::replaced(textOf("lava.hlsl"), "frame.hlsli", ".\\frame.hlsli");
        scratch.write("lava.hlsl", "\xef\xbb\xbf" + source.substr(source.find('#')));
        const QString wide = QChar(QChar::ByteOrderMark) + QString::fromStdString(textOf("frame.hlsli"));
        scratch.write("frame.hlsli", Bytes(reinterpret_cast<const std::uint8_t*>(wide.utf16()),
                                           2 * static_cast<std::size_t>(wide.size())));
        const Project project = openProject(scratch / "game.pso.json");
        QCOMPARE(valueOf(project.archive(), "lava", "shader.ps"), valueOf(m_game.archive(), "lava", "shader.ps"));
        QVERIFY(project.sources().find(scratch / "frame.hlsli"));

        scratch.write("frame.hlsli", "\nwrong;");
        const SourceMessage error = sourceMessagesIn(tryOpen(scratch / "game.pso.json").error()).at(0);
        QVERIFY(error.file == scratch / "frame.hlsli");
        QVERIFY(error.line == 2);
    }

    void everythingOfAnOwnPipelineCanBeSet()
    {
        Project project = m_game;
        for (const char* each :
             {"topology=line", "targets.count=2", "targets.rt1=R16_FLOAT", "blend.rt1.enable=true", "vertex.count=4",
              "vertex.attr1.format=R8G8B8A8_SNORM", "vertex.buffer0.stride=64", "samples.count=4"})
            project = afterEdit(project, [&](RecipeEditor& it) { return it.set("lava", settings(each)); });
        for (const auto& [path, value] : {std::pair("topology", "line"),
                                          {"targets.rt1", "R16_SFLOAT"},
                                          {"vertex.attr2.offset", "16"},
                                          {"vertex.attr3.location", "3"},
                                          {"vertex.buffer0.stride", "64"},
                                          {"samples.count", "4"}})
            QCOMPARE(valueOf(project.archive(), "lava/glow", path), value);
        QCOMPARE(valueOf(project.archive(), "normals", "vertex.count"), "3");
        QVERIFY(must(parseRecipe(pso::asBytes(formatRecipe(project.recipe())), testData("preview/game.pso.json"))) ==
                project.recipe());

        project = afterEdit(project, [](RecipeEditor& it) { return it.set("lava", settings("targets.count=1")); });
        QCOMPARE(valueOf(project.archive(), "lava", "targets.count"), "1");
        QVERIFY(errorOf(RecipeEditor(project).set("lava/glow", settings("topology=point"))).contains("recompile"));
    }

    void otherShadersKeepTheLayoutAndAddToIt()
    {
        PipelineEntry entry = m_game.recipe().pipelines[0];
        entry.vertexLayout = {{settings("vertex.attr0.semantic=NORMAL vertex.attr0.format=R8G8B8A8_SNORM")}};
        Job job;
        entry = must(completeEntry(m_game, entry, m_game.recipe().pipelines.data(), job));
        const Project project = afterEdit(m_game, [&](RecipeEditor& it) { return it.replacePipeline(entry); });
        QCOMPARE(valueOf(project.archive(), "lava", "vertex.count"), "3");
        QCOMPARE(valueOf(project.archive(), "lava", "vertex.attr0.format"), "R8G8B8A8_SNORM");
        QCOMPARE(valueOf(project.archive(), "lava", "vertex.attr1.location"), "0");
    }

    void previewsAreKeptInTheRecipeAndNotInTheArchive()
    {
        QCOMPARE(formatRecipe(m_game.recipe()), std::string(pso::asText(contentOf(testData("preview/game.pso.json")))));
        Recipe without = m_game.recipe();
        without.previews.clear();
        Job job;
        QVERIFY(encoded(must(m_game.withFreshSources(without, job)).archive(), ".psoa") ==
                encoded(m_game.archive(), ".psoa"));

        const Project textured = afterEdit(m_game, [](RecipeEditor& it) {
            return it.setPreview("normals", {ParameterKind::texture, "map", toUtf8(testData("art/a b.png"))});
        });
        QCOMPARE(textured.recipe().previews.back().material[0].source, "../art/a b.png");
        QCOMPARE(textured.recipe().movedTo(testData("")).previews.back().material[0].source, "art/a b.png");
    }

    void aSettingGoesToWhereItCameFromAndFollowsItsPipeline()
    {
        Project project = withConstant(withConstant(m_game, "lava/glow", "tint=0.1"), "lava/glow", "glow=3");
        QCOMPARE(constantOf(project, "lava", "tint"), 0.1);
        QCOMPARE(constantOf(project, "lava", "glow"), 0.5);
        project = afterEdit(project, [](RecipeEditor& it) { return it.rename("lava", "magma"); });
        QCOMPARE(constantOf(project, "lava/glow", "tint"), 0.1);
        project = afterEdit(
            project, [](RecipeEditor& it) { return it.resetPreview("lava/glow", {ParameterKind::constant, "glow"}); });
        QCOMPARE(constantOf(project, "lava/glow", "glow"), 0.5);
        QVERIFY(afterEdit(project, [](RecipeEditor& it) { return it.remove(std::array{std::string("magma")}); })
                    .recipe()
                    .previews.empty());
    }

    void noEditMakesARecipeThatCannotBeRead()
    {
        Recipe stale = m_game.recipe();
        stale.previews.push_back({"magma"});
        const Project renamed =
            afterEdit(must(m_game.withRecipe(stale)), [](RecipeEditor& it) { return it.rename("lava", "magma"); });
        QCOMPARE(errorOf(parseRecipe(pso::asBytes(formatRecipe(renamed.recipe())), "a.pso.json")), "");
        QVERIFY(errorOf(RecipeEditor(m_game).setPreview("lava", {ParameterKind::texture, "map", "a.webp"}))
                    .contains("an image format that PSO Kiln does not read"));
    }

    void twoSidesPreviewsMergeBySetting()
    {
        const Recipe ours = withConstant(withConstant(m_game, "lava", "tint=0.1"), "lava", "glow=2").recipe();
        const Recipe theirs = withConstant(withConstant(m_game, "lava", "time=4"), "lava", "glow=3").recipe();
        const MergedRecipe merged = mergeRecipes(m_game.recipe(), ours, theirs, m_game.imported(), Side::theirs);
        QCOMPARE(toList(merged.conflicts), QStringList{"glow in the preview of \"lava\""});
        const Project project = must(m_game.withRecipe(merged.recipe));
        QCOMPARE(constantOf(project, "lava", "tint") + constantOf(project, "lava", "time") +
                     constantOf(project, "lava", "glow"),
                 7.1);
    }

    void mistakesInAPreviewAreNamed()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("preview"));
        const std::string text(pso::asText(contentOf(scratch / "game.pso.json")));
        const auto with = [&](const char* from, const char* to) {
            return tryOpen(scratch.write("game.pso.json", pso::replaced(text, from, to)));
        };
        QVERIFY(errorOf(with("\"quad\"", "\"qaud\"")).contains("Did you mean \"quad\""));
        QVERIFY(errorOf(with("0.4, 0.2", "0.4, \"x\"")).contains("previews[0].constants.tint"));
        QVERIFY(must(with("\"lava\", \"mesh\"", "\"lvaa\", \"mesh\""))
                    .archive()
                    .findings.at(0)
                    .message.ends_with("Did you mean \"lava\"?"));
    }
};

KILN_TEST(OwnPipelinesTest)
#include "own_pipelines_test.moc"
