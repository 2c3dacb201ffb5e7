#include "pso/text.h"
#include "state/field_diff.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>

using namespace psokiln;
using namespace psokiln::test;

class FromSourceTest : public QObject {
    Q_OBJECT

    Outcome bake(const std::vector<Argument>& more = {}) const
    {
        std::vector<Argument> command{"bake", *m_project / "emberfall.pso.json", "--json"};
        command.insert(command.end(), more.begin(), more.end());
        return cli(command, {"PSOKILN_CACHE=" + pathText(*m_project / "cache")});
    }

    void edit(std::string_view file, std::string_view from, std::string_view to) const
    {
        m_project->write(file, pso::replaced(pso::asText(contentOf(*m_project / file)), from, to));
    }

    std::optional<Scratch> m_project;

private Q_SLOTS:
    void init() { m_project.emplace().copyFolder(sourceFile("resources/sample")); }

    void aRebakeCompilesOnlyWhatChanged()
    {
        REQUIRE_LINUX("RADV");
        const QJsonValue first = bake({"--target", "amd-gfx8"}).json();
        QCOMPARE(first["compiled_shaders"].toArray().size(), 36);
        QCOMPARE(bake({"--target", "amd-gfx8"}).json()["compiled_shaders"], QJsonArray());

        edit("shaders/sprite.hlsl", "* 400", "* 300"); // In the function "soft".
        const QJsonValue second = bake({"--target", "amd-gfx8"}).json();
        const Archive archive = openFile(*m_project / "emberfall.psoa");
        QCOMPARE(second["compiled_shaders"].toArray().size(), 6); // That file's entry points.
        QCOMPARE(second["compiled_pipelines"],
                 QJsonArray::fromStringList(namesOf(archive, "uses=sprite.hlsl:soft base=none")));
        QCOMPARE(second["changed"], QJsonArray::fromStringList(namesOf(archive, "uses=sprite.hlsl:soft")));
        QVERIFY(!second["changed"].toArray().isEmpty());
    }

    void includesCountAndAreInTheDepfile()
    {
        m_project->write("more shaders/tint.hlsli", "static const float4 extra = 0.5;");
        edit("emberfall.pso.json", "\"version\": 1,", "\"version\": 1, \"include\": [\"more shaders\"],");
        edit("shaders/compute.hlsl", "[numthreads", "#include \"tint.hlsli\"\n[numthreads");
        m_project->write("more shaders/tint.hlsli", "// Nothing yet.");
        QCOMPARE(bake({"--depfile", *m_project / "bake.d"}).exitCode, 0);
        const std::string rule(pso::asText(contentOf(*m_project / "bake.d")));
        for (const auto* input : {"more\\ shaders/tint.hlsli", "common.hlsli", "emberfall.pso.json"})
            QVERIFY2(rule.find(input) != std::string::npos, input);

        m_project->write("more shaders/tint.hlsli", "#define EXTRA 1");
        QCOMPARE(bake().json()["compiled_shaders"].toArray().size(), 3);
    }

    void anyCheckoutBakesTheSameBytes()
    {
        for (const auto* file : {"shaders/common.hlsli", "shaders/surface.hlsl"})
            edit(file, "\n", "\r\n");
        QCOMPARE(bake().exitCode, 0);
        QVERIFY(contentOf(*m_project / "emberfall.psoa") == contentOf(sample("emberfall.psoa")));
    }

    void anErrorGivesTheFileAndTheLine()
    {
        edit("shaders/post.hlsl", "#include \"common.hlsli\"", "#include \"common.hlsli\"\nfloat broken = ;");
        const Outcome outcome = bake();
        QVERIFY2(outcome.exitCode == 2 && outcome.errors.contains("post.hlsl:3:"), qPrintable(outcome.errors));
        QVERIFY(!std::filesystem::exists(*m_project / "emberfall.psoa"));
    }

    void glslTakesDefines()
    {
        m_project->write("fill.comp", "#version 450\nlayout(local_size_x = WIDTH) in;\nvoid main() {}\n");
        const Recipe recipe{.pipelines = {{"fill", {{Stage::cs, "fill.comp", "", {"WIDTH=48"}}}}}};
        const Project project = openProject(m_project->write("glsl.pso.json", formatRecipe(recipe)));
        QCOMPARE(project.shaders().of(project.archive(), project.archive()[0], Stage::cs)->threadGroup->at(0), 48U);
    }

    void compilingNeedsNoOtherProgram()
    {
        REQUIRE_LINUX("libraries that are found without PATH");
        const Scratch cache;
        const QString emptyCache = "PSOKILN_CACHE=" + QString::fromStdString(toUtf8(cache.folder()));
        QCOMPARE(cli({"info", *m_project / "emberfall.pso.json"}, {"PATH=", emptyCache}).exitCode, 0);
    }
};

KILN_TEST(FromSourceTest)
#include "from_source_test.moc"
