#include "pso/text.h"
#include "shader/compile/source_outline.h"
#include "shader/compile/switches.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>

using namespace psokiln;
using namespace psokiln::test;

/// A shader is compiled again exactly when its code could come out otherwise.
class CompileCacheTest : public QObject {
    Q_OBJECT

    /// With a cache of its own.
    qsizetype compiledByBake(const Path& recipe) const
    {
        const Outcome baked = cli({"bake", recipe, "--json"}, {"PSOKILN_CACHE=" + pathText(m_cache->folder())});
        return baked.exitCode == 0 ? baked.json()["compiled_shaders"].toArray().size() : -1;
    }

    /// The widths of a compute shader that is VALUE threads wide, without and with the feature WIDE.
    static QList<std::uint32_t> widthsOf(const Scratch& folder, std::string_view start)
    {
        folder.write("a.hlsl", fmt::format("{}\n[numthreads(VALUE, 1, 1)] void main() {{}}", start));
        const Project project = openProject(folder.write("a.pso.json", R"({"version": 1, "pipelines": [
            {"name": "it", "shaders": {"cs": "a.hlsl"}, "defines": ["ALIAS=WIDE"], "features": {"WIDE": [false, true]}}]})"));
        const auto widthOf = [&](PipelineIndex it) {
            return project.shaders().of(project.archive(), project.archive()[it], Stage::cs)->threadGroup->at(0);
        };
        return {widthOf(0), widthOf(1)};
    }

    std::optional<Scratch> m_cache;

private Q_SLOTS:
    void init() { m_cache.emplace(); }

    void commentsAndMovingCompileNothing()
    {
        const Scratch folder;
        folder.copyFolder(testData("features"));
        QCOMPARE(compiledByBake(folder / "rock.pso.json"), 10); // The vertex shader reads none of the features.
        const std::string shared(pso::asText(contentOf(folder / "lib/weather.glsl")));
        folder.write("lib/weather.glsl",
                     "/* Two\r\n lines. */\n\n" + pso::replaced(shared, "    color +=", "\t// Flakes.\n\tcolor  +="));
        QCOMPARE(compiledByBake(folder / "rock.pso.json"), 0);

        const Scratch moved;
        moved.copyFolder(folder.folder());
        QCOMPARE(compiledByBake(moved / "rock.pso.json"), 0);
        m_cache.emplace();
        QCOMPARE(compiledByBake(folder / "rock.pso.json"), 10);
        QCOMPARE(contentOf(moved / "rock.psoa"), contentOf(folder / "rock.psoa"));

        folder.write("lib/weather.glsl", pso::replaced(shared, "0.5", "0.6"));
        QCOMPARE(compiledByBake(folder / "rock.pso.json"), 9);
    }

    void aStagesOwnUnreadDefineCompilesNothing()
    {
        const Scratch folder;
        folder.write("a.hlsl", "// NOT_READ\n[numthreads(1, 1, 1)] void main() {}");
        QCOMPARE(compiledByBake(folder.write("a.pso.json", R"({"version": 1, "output": "a.psoa", "pipelines": [
            {"name": "a", "shaders": {"cs": "a.hlsl"}}, {"name": "b", "shaders": {"cs": {"file": "a.hlsl", "defines": "NOT_READ"}}}]})")),
                 1);
    }

    void aLineNumberInTheCodeMakesCommentsCount()
    {
        const Scratch folder;
        folder.write("line.hlsli", "#define VALUE __LINE__");
        QCOMPARE(widthsOf(folder, "#include \"line.hlsli\"").at(0), 2U);
        QCOMPARE(widthsOf(folder, "// One more.\n#include \"line.hlsli\"").at(0), 3U);
    }

    void aDefineReachesTheCodeByAnyWay_data()
    {
        QTest::addColumn<QString>("start");
        QTest::newRow("include") << "#include \"sub\\wide.hlsli\"";
        QTest::newRow("include in a condition") << "#if 1\n # include /**/ \"sub/wide.hlsli\"\n#endif";
        QTest::newRow("another define") << "#if ALIAS\n#define VALUE 4\n#else\n#define VALUE 2\n#endif";
    }

    void aDefineReachesTheCodeByAnyWay()
    {
        QFETCH(const QString, start);
        const Scratch folder;
        folder.write("sub/wide.hlsli", "#ifdef WIDE\n#define VALUE 4\n#else\n#define VALUE 2\n#endif");
        QCOMPARE(widthsOf(folder, start.toStdString()), QList<std::uint32_t>({2, 4}));
    }

    void aDefineThatMayBeReadStays()
    {
        const Scratch folder;
        const auto readBy = [&](std::string_view source) {
            return toList(SourceOutline({folder.write("a.hlsl", source)}).definesRead({"USE_FOG", "WET=2"}));
        };
        QCOMPARE(readBy("WETTER;\n#include <cmath>"), QStringList());
        QCOMPARE(readBy("#define USES(x) USE_##x"), QStringList("USE_FOG"));
        QCOMPARE(readBy("#include HEADER"), QStringList({"USE_FOG", "WET=2"}));
        QCOMPARE(readBy("#include \"not yet there.hlsli\""), QStringList({"USE_FOG", "WET=2"}));
    }

    void codeThatDiffersNeverLooksTheSame()
    {
        for (const auto& [one, other] : {std::pair("a/**/b", "ab"),
                                         {"#define A \\\n\nb", "#define A \\\nb"},
                                         {"\"a // b\"", "\"a // c\""},
                                         {"#include <a//b>", "#include <a//c>"},
                                         {"// a\rb", "// a\rc"},
                                         {"a /* b", "a"},
                                         {"// a \\\nb", "// a \\\nc"},
                                         {"#define F (x)", "#define F(x)"},
                                         {"#if A\nb", "#if A b"}})
            QVERIFY2(codeOf(one) != codeOf(other), one);
    }

    void switchesLeaveOutWhatTheSourceDecides()
    {
        const std::vector<Switch> expected{{"FOG"}, {"LIGHTS", {"0", "1", "2"}}, {"RAIN"}, {"STEPS", {"8", "7"}}};
        QCOMPARE(switchesIn(codeOf(R"(#ifndef GUARD
            #define GUARD
            #define OWN 1
            #if defined(FOG) && OWN || LIGHTS > 0 // && COMMENTED
            #elif LIGHTS == 2 || defined __cplusplus || RAIN == 1
            #endif
            #ifndef STEPS
            #define STEPS 8
            #endif)")),
                 expected);
    }
};

KILN_TEST(CompileCacheTest)
#include "compile_cache_test.moc"
