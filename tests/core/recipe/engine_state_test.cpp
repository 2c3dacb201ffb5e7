#include "runtime/vulkan/constants.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

/// Recipes that state what an engine's own Vulkan code does, and that take over a stage of what it wrote.
class EngineStateTest : public QObject {
    Q_OBJECT

    /// `more` are members of the pipeline "it", and `ofShader` of its pixel shader.
    Path recipeWith(std::string_view more, std::string_view ofShader = {}) const
    {
        return m_scratch.write("it.pso.json", fmt::format(R"({{"version": 1, "pipelines": [{{"name": "it",
            "shaders": {{"vs": "it.vert", "ps": {{"file": "it.frag"{}}}}}{}}}], "variants": [{{"name": "it/wire", "base": "it", "preset": "wireframe"}}]}})",
                                                          ofShader, more));
    }

    Path editing(std::string_view import, std::string_view name, std::string_view shaders) const
    {
        return m_scratch.write(
            "over.pso.json",
            fmt::format(R"({{"version": 1, "import": "{}", "edits": [{{"name": "{}", "shaders": {}}}]}})", import, name,
                        shaders));
    }

    static QJsonValue jsonIn(const Archive& archive, Slot slot)
    {
        return parseJson(toByteArray(archive.components[archive[0].components[slot]].bytes().view()));
    }

    static vulkan::Constants constantsIn(const Archive& archive, std::string_view name)
    {
        return must(vulkan::constantsOf(archive.state(pipelineOf(archive, name)), Stage::ps));
    }

    static constexpr auto everything =
        R"(, "state": {"targets.subpass": 1}, "dynamic": ["stencil.back.reference", "raster.cull"],
        "bindings": {"descriptors": [{"binding": 0, "type": "combined_image_sampler", "count": 8, "stages": ["ps", "VK_SHADER_STAGE_VERTEX_BIT"], "flags": ["partially_bound", "update_after_bind"]}],
                     "push_constants": [{"size": 8, "stages": "vs"}, {"offset": 16, "size": 4, "stages": "ps"}]},
        "pass": {"attachments": [{"format": "R16G16B16A16_FLOAT", "samples": 4, "store": "dont_care"}, {"format": "D24_UNORM_S8_UINT", "samples": 4, "load": "load"},
                                 {"format": "R16G16B16A16_FLOAT", "final_layout": "VK_IMAGE_LAYOUT_PRESENT_SRC_KHR"}],
                 "subpasses": [{"depth": 1}, {"colors": [0], "resolves": [2], "depth": {"attachment": 1, "layout": "general"}}],
                 "dependencies": [{"src": 0, "dst": 1, "src_stages": "late_fragment_tests", "dst_stages": ["early_fragment_tests"], "src_access": "depth_stencil_attachment_write", "by_region": true}]})";
    static constexpr auto someConstants = R"(, "constants": {"COUNT": 6, "1": -0.5, "IS_WET": true})";
    const Scratch m_scratch;

private Q_SLOTS:
    void initTestCase()
    {
        constexpr auto pixels = R"(#version 450
            layout(constant_id = 0) const int COUNT = 2;
            layout(constant_id = 1) const float GAIN = 1;
            layout(constant_id = 7) const bool IS_WET = false;
            layout(binding = 0) uniform sampler2D maps[COUNT];
            layout(location = 0) out vec4 color;
            void main() {{ color = texture(maps[COUNT - 1], vec2({})) * GAIN; }})";
        m_scratch.write("it.vert", "#version 450\nvoid main() { gl_Position = vec4(0); }");
        m_scratch.write("it.frag", fmt::format(fmt::runtime(pixels), 0));
        m_scratch.write("new.frag", fmt::format(fmt::runtime(pixels), 1));
    }

    void bindingsTakeStagesAndFlags()
    {
        const QJsonValue layout = jsonIn(openFile(recipeWith(everything)), Slot::bindings);
        QCOMPARE(layout["setLayouts"][0],
                 parseJson(R"({"flags": 2, "pNext": [{"sType": 1000161000, "bindingFlags": [5]}],
            "bindings": [{"binding": 0, "descriptorType": 1, "descriptorCount": 8, "stageFlags": 17}]})"));
        QCOMPARE(
            layout["pushConstantRanges"],
            parseJson(R"([{"offset": 0, "size": 8, "stageFlags": 1}, {"offset": 16, "size": 4, "stageFlags": 16}])"));
    }

    void theTargetsFollowFromThePass()
    {
        const Archive archive = openFile(recipeWith(everything));
        QCOMPARE(valueOf(archive, "it/wire", "targets.rt0"), "R16G16B16A16_SFLOAT");
        QCOMPARE(valueOf(archive, "it", "targets.stencil"), "D24_UNORM_S8_UINT");
        QCOMPARE(valueOf(archive, "it", "samples.count"), "4");
        const QJsonValue pass = jsonIn(archive, Slot::pass)["renderPasses"];
        QCOMPARE(pass["attachments"][2]["finalLayout"].toInt(), int{VK_IMAGE_LAYOUT_PRESENT_SRC_KHR});
        QCOMPARE(pass["subpasses"][1],
                 parseJson(R"({"flags": 0, "pipelineBindPoint": 0, "colorAttachments": [{"attachment": 0, "layout": 2}],
            "resolveAttachments": [{"attachment": 2, "layout": 2}], "depthStencilAttachment": {"attachment": 1, "layout": 1}})"));
        QCOMPARE(pass["dependencies"][0],
                 parseJson(R"({"srcSubpass": 0, "dstSubpass": 1, "srcStageMask": 512, "dstStageMask": 256,
            "srcAccessMask": 1024, "dstAccessMask": 0, "dependencyFlags": 1})"));
    }

    void aDynamicFieldTakesThoseThatVulkanSetsWithIt()
    {
        const Archive archive = openFile(recipeWith(everything));
        for (const char* path :
             {"raster.cull", "stencil.front.reference", "stencil.back.reference", "viewport.rectangles"})
            QCOMPARE(valueOf(archive, "it/wire", path), "dynamic");
        QCOMPARE(valueOf(archive, "it", "stencil.front.read_mask"), "0xff");
    }

    void constantsGoByNameOrIdAndSizeArrays()
    {
        const Archive archive = openFile(recipeWith(R"(, "state": {"targets.rt0": "R8G8B8A8_UNORM"})", someConstants));
        QVERIFY(constantsIn(archive, "it/wire") ==
                vulkan::Constants({{0, {6, 0, 0, 0}}, {1, {0, 0, 0, 0xbf}}, {7, {1, 0, 0, 0}}}));
        QCOMPARE(jsonIn(archive, Slot::bindings)["setLayouts"][0]["bindings"][0]["descriptorCount"].toInt(), 6);
        QVERIFY(constantsIn(openFile(recipeWith("", R"(, "constants": {"COUNT": 6.0})")), "it") ==
                vulkan::Constants({{0, {6, 0, 0, 0}}}));
    }

    void itSavesBakesToEitherFormatAndIsCreated()
    {
        const Path path = recipeWith(everything, someConstants);
        const Recipe recipe = must(readRecipeFile(path));
        QVERIFY(must(parseRecipe(pso::asBytes(formatRecipe(recipe)), path)) == recipe);
        for (const char* output : {"it.psoa", "it.foz"})
            QCOMPARE(cli({"bake", path, "-o", m_scratch / output}).errors, "");
        QCOMPARE(cli({"replay", m_scratch / "it.foz", "--json"}, {"VK_LOADER_DRIVERS_SELECT=*lvp*"})
                     .json()["created"]
                     .toInt(),
                 2);
    }

    void theFrozenRecipeOpens()
    {
        const Archive archive = openFile(testData("v1/engine.pso.json"));
        QCOMPARE(valueOf(archive, "own", "targets.rt0"), "R8G8B8A8_UNORM");
        QCOMPARE(valueOf(archive, "own", "raster.cull"), "dynamic");
        QCOMPARE(archive.sourceOf(pipelineOf(archive, "wall"), Slot::ps), "flat.ps.spv");
        QCOMPARE(namesOf(archive, "material=M_Wall"), QStringList{"wall"});
    }

    void aMistakeIsNamed_data()
    {
        QTest::addColumn<QString>("more");
        QTest::addColumn<QString>("ofShader");
        QTest::addColumn<QString>("named");
        const QString pass =
            R"(, "pass": {"attachments": [{"format": "R8G8B8A8_UNORM"}], "subpasses": [{"colors": [%1]}]})";
        QTest::newRow("stage") << R"(, "bindings": {"push_constants": {"size": 4, "stages": "fragmnet"}})" << ""
                               << "Did you mean \"fragment\"?";
        QTest::newRow("attachment") << pass.arg(1) << "" << "colors[0]: The pass has 1 attachment";
        QTest::newRow("subpass") << pass.arg(0) + R"(, "state": {"targets.subpass": 1})" << "" << "no subpass 1";
        QTest::newRow("target") << pass.arg(0) + R"(, "state": {"targets.rt0": "R32_FLOAT"})" << ""
                                << "targets.rt0 follows from the pass";
        QTest::newRow("views") << pass.arg(0) + R"(, "state": {"views.mask": 3})" << ""
                               << "views.mask follows from the pass";
        QTest::newRow("samples")
            << R"(, "pass": {"attachments": [{"format": "R8_UNORM", "samples": 4}, {"format": "D16_UNORM"}], "subpasses": [{"colors": [0], "depth": 1}]})"
            << "" << "must all have the same";
        QTest::newRow("binding twice")
            << R"(, "bindings": {"descriptors": [{"binding": 1, "type": "sampler"}, {"binding": 1, "type": "sampler"}]})"
            << "" << "set 0, binding 1 twice";
        QTest::newRow("odd range") << R"(, "bindings": {"push_constants": 6})" << "" << "multiples of 4";
        QTest::newRow("shared range")
            << R"(, "bindings": {"push_constants": [{"size": 4}, {"size": 4, "stages": "ps"}]})" << ""
            << "are for one stage";
        QTest::newRow("not dynamic") << R"(, "dynamic": "targets.rt0")" << ""
                                     << "Vulkan cannot set targets.rt0 at draw time.";
        QTest::newRow("both") << R"(, "dynamic": "raster.cull", "state": {"raster.cull": "none"})" << ""
                              << "raster.cull is set at draw time";
        QTest::newRow("constant") << "" << R"(, "constants": {"GIAN": 1})"
                                  << "It has: COUNT (0), GAIN (1), IS_WET (7).";
        QTest::newRow("fraction") << "" << R"(, "constants": {"COUNT": 1.5})" << "COUNT takes a whole number";
        QTest::newRow("range") << "" << R"(, "constants": {"COUNT": 2147483648})" << "from -2147483648 to 2147483647";
        QTest::newRow("twice") << "" << R"(, "constants": {"COUNT": 1, "0": 2})" << "both by name and by id";
    }

    void aMistakeIsNamed()
    {
        QFETCH(QString, more);
        QFETCH(QString, ofShader);
        QFETCH(QString, named);
        const QString error = errorOf(tryOpen(recipeWith(more.toStdString(), ofShader.toStdString())));
        QVERIFY2(error.contains(named), qPrintable(error));
    }

    void aStageIsTakenOverAndAllElseStays()
    {
        const Archive engines =
            openFile(m_scratch.write("engine.psoa", encoded(openFile(recipeWith(everything, someConstants)), ".psoa")));
        const Archive taken = openFile(editing("engine.psoa", "it", R"({"ps": "new.frag"})"));
        for (const char* name : {"it", "it/wire"}) {
            for (const Slot slot : pso::allSlots)
                QCOMPARE(taken.idOf(pipelineOf(taken, name).components[slot]) !=
                             engines.idOf(pipelineOf(engines, name).components[slot]),
                         slot == Slot::ps);
        }
        QCOMPARE(taken.sourceOf(taken[0], Slot::ps), "new.frag");

        const Path tuned = editing("engine.psoa", "it", R"({"ps": {"file": "new.frag", "constants": {"GAIN": 2}}})");
        vulkan::Constants expected = constantsIn(engines, "it");
        expected[1] = {0, 0, 0, 0x40};
        QVERIFY(constantsIn(openFile(tuned), "it/wire") == expected);
        QVERIFY(must(parseRecipe(pso::asBytes(formatRecipe(must(readRecipeFile(tuned)))), tuned)) ==
                must(readRecipeFile(tuned)));
    }

    void bakingATakeOverAgainChangesNothing()
    {
        for (const char* file : {"own.psoa", "own.foz"}) {
            const Path own =
                m_scratch.write(file, encoded(openFile(recipeWith(everything, someConstants)), extensionOf(file)));
            const Blob original = contentOf(own);
            const Path recipe = editing(file, openFile(own)[0].name, R"({"ps": "new.frag"})");
            QCOMPARE(cli({"bake", recipe, "-o", own, "--depfile", m_scratch / "own.d"}).errors, "");
            const Blob once = contentOf(own);
            QVERIFY(once != original);
            QVERIFY(pso::asText(contentOf(m_scratch / "own.d")).find("new.frag") != std::string::npos);
            QCOMPARE(cli({"bake", recipe, "-o", own}).errors, "");
            QVERIFY(contentOf(own) == once);
        }
    }

    void aShaderThatDoesNotFitDoesNotBake_data()
    {
        QTest::addColumn<QString>("declaration");
        QTest::addColumn<QString>("named");
        QTest::newRow("fits") << "layout(push_constant) uniform P { float unread; layout(offset = 16) float x; };"
                              << "";
        QTest::newRow("descriptor") << "layout(binding = 3) uniform U { float x; };"
                                    << "binding 3, which the pipeline layout";
        QTest::newRow("another stage's range")
            << "layout(push_constant) uniform P { float x; };" << "bytes 0 to 3 of the push constants";
        QTest::newRow("past the range") << "layout(push_constant) uniform P { layout(offset = 16) vec2 x; };"
                                        << "bytes 16 to 23 of the push constants";
        QTest::newRow("input") << "layout(location = 3) in float x;"
                               << "location 3, which the vertex shader does not output";
    }

    void aShaderThatDoesNotFitDoesNotBake()
    {
        QFETCH(QString, declaration);
        QFETCH(QString, named);
        m_scratch.write("engine.psoa", encoded(openFile(recipeWith(everything, someConstants)), ".psoa"));
        m_scratch.write(
            "more.frag",
            fmt::format("#version 450\n{}\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = vec4(x.x); }}",
                        declaration.toStdString()));
        const Outcome baked =
            cli({"bake", editing("engine.psoa", "it", R"({"ps": "more.frag"})"), "-o", m_scratch / "fit.psoa"});
        QVERIFY2((baked.exitCode == 0) == named.isEmpty() && baked.errors.contains(named), qPrintable(baked.errors));
    }

    void whatCannotBeTakenOverIsNamed()
    {
        m_scratch.write("engine.psoa", encoded(openFile(recipeWith(everything, someConstants)), ".psoa"));
        QVERIFY(errorOf(tryOpen(editing("engine.psoa", "it/wire", R"({"ps": "new.frag"})")))
                    .contains("Change those of \"it\""));
        m_scratch.write("real.frag", "#version 450\nlayout(constant_id = 0) const float COUNT = 1;\nlayout(location = "
                                     "0) out vec4 color;\nvoid main() { color = vec4(COUNT); }");
        QVERIFY(errorOf(tryOpen(editing("engine.psoa", "it", R"({"ps": "real.frag"})")))
                    .contains("constant 0 has another type"));
        QCOMPARE(errorOf(tryOpen(
                     editing("engine.psoa", "it", R"({"ps": {"file": "real.frag", "constants": {"COUNT": 2}}})"))),
                 "");

        m_scratch.write("d3d.psoa", encoded(openFile(writeDirect3dGame(m_scratch.folder())), ".psoa"));
        QVERIFY(errorOf(tryOpen(editing("d3d.psoa", "textured", R"({"ps": "new.frag"})")))
                    .contains("It is a Direct3D 12 pipeline"));
    }
};

KILN_TEST(EngineStateTest)
#include "engine_state_test.moc"
