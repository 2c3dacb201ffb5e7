#include "base/program.h"
#include "pso/text.h"
#include "shader/read/d3d_container.h"
#include "shader/read/instruction_counts.h"
#include "support/fixtures.h"
#include "support/test_main.h"
#include "support/unreal_files.h"

#include <psokiln/pso/bytecode.h>

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonObject>

using namespace psokiln;
using namespace psokiln::test;

/// What shaders cost, and the limits that a build is held to.
class BudgetsTest : public QObject {
    Q_OBJECT

    Outcome check(const char* file, const std::vector<Argument>& flags) const
    {
        std::vector<Argument> arguments{"check", *m_folder / file, "--json"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        return cli(arguments);
    }

    void rewrite(const char* file, const char* from, const char* to) const
    {
        m_folder->write(file, pso::replaced(pso::asText(contentOf(*m_folder / file)), from, to));
    }

    static QString messageOf(const Outcome& outcome) { return outcome.json()["findings"][0]["message"].toString(); }

    std::optional<Scratch> m_folder;

private Q_SLOTS:
    void init()
    {
        m_folder.emplace().copyFolder(testData("features"));
        for (const char* recipe : {"rock.pso.json", "library.pso.json"})
            QCOMPARE(cli({"bake", *m_folder / recipe}).exitCode, 0);
    }

    void aLimitHoldsUpToItsAmount()
    {
        const QJsonObject kinds = cli({"info", *m_folder / "rock.psoa", "--json"}).json()["components"].toObject();
        int bytes = 0;
        for (const auto& kind : kinds)
            bytes += kind.toObject()["bytes"].toInt();
        for (const auto& [what, where, amount] : {std::tuple("pipelines", "", 9),
                                                  {"pipelines", "keyword=WET", 3},
                                                  {"bytes", "", bytes},
                                                  {"ps.samples", "", 1}}) {
            QCOMPARE(check("rock.psoa", {"--where", where, "--limit", fmt::format("{}={}", what, amount)}).exitCode, 0);
            const Outcome over =
                check("rock.psoa", {"--where", where, "--limit", fmt::format("{}={}", what, amount - 1)});
            QCOMPARE(over.exitCode, 1);
            QCOMPARE(over.json()["findings"][0]["code"], "over_budget");
            QCOMPARE(over.json()["limits"][0]["value"], amount);
        }
        QCOMPARE(check("rock.psoa", {"--limit", "ps.samples=0"}).json()["findings"][0]["pipelines"].toArray().size(),
                 3);
        QCOMPARE(check("rock.psoa", {"--limit", "bytes=1.5 KiB"}).json()["limits"][0]["allowed"], 1536);
    }

    void growthNamesWhatGrew()
    {
        const Path old = *m_folder / "rock.psoa";
        QCOMPARE(check("library.psoa", {"--against", old, "--limit", "pipelines=15"}).exitCode, 0);
        QCOMPARE(check("library.psoa", {"--against", old, "--limit", "pipelines=+167%"}).exitCode, 0);
        QCOMPARE(messageOf(check("library.psoa", {"--against", old, "--limit", "pipelines=+166%"})),
                 "pipelines against rock.psoa: 24 (it was 9), and the most allowed is 23. These grew: rock (9 to "
                 "24). New keywords: SHADOW and SKINNED.");

        // Another pipeline had more all along, which must not hide this one's growth.
        rewrite("lib/weather.glsl", "0.5 * sin(gl_FragCoord.y)", "0.5 * sin(cos(gl_FragCoord.y))");
        const Outcome grown = check("rock.pso.json", {"--against", old, "--limit", "ps.instructions=0"});
        QCOMPARE(grown.json()["findings"][0]["pipelines"],
                 QJsonArray({"rock+SNOW", "rock+QUALITY-2+SNOW", "rock+QUALITY-3+SNOW"}));
        const QJsonValue cost =
            cli({"diff", old, *m_folder / "rock.pso.json", "--json"}).json()["shaders"][0]["cost"]["instructions"];
        QCOMPARE(cost["to"].toInt(), cost["from"].toInt() + 1);
    }

    void whatCannotBeMeasuredIsExitTwo()
    {
        for (const char* limit : {"ps.vgprs=64", "raster.cull=1", "nothing=1", "pipelines=+5", "pipelines=many",
                                  "pipelines=2MiB", "pipelines", "cs.samples=1", "compile_ms=9"})
            QVERIFY2(check("rock.psoa", {"--limit", limit}).exitCode == 2, limit);
        QCOMPARE(check("rock.psoa", {}).exitCode, 2);
        QCOMPARE(check("rock.psoa", {"--limit", "pipelines=1", "--against", *m_folder / "gone.psoa"}).exitCode, 2);
        QCOMPARE(check("library.pso.json", {"--against", *m_folder / "rock.psoa"}).exitCode, 2);
        Blob cut = contentOf(*m_folder / "rock.psoa");
        cut.resize(cut.size() / 2);
        m_folder->write("cut.psoa", cut);
        QCOMPARE(check("cut.psoa", {"--limit", "pipelines=100"}).exitCode, 2);
    }

    void everyFormatCanBeChecked()
    {
        UnrealGame().writeInto(*m_folder);
        for (const char* extension : {".psoa", ".foz", ".sodb", ".graphicsstate"})
            m_folder->write(fmt::format("game{}", extension), madeUpArchive(extension));
        const QStringList names = QDir(pathText(m_folder->folder())).entryList({"game.*", "*.upipelinecache"});
        QVERIFY(names.size() >= 5);
        for (const std::string& name : mapped(names, &QString::toStdString)) {
            const Path file = *m_folder / name;
            QCOMPARE(check(name.c_str(), {"--limit", "pipelines=0", "--limit", "bytes=0"})
                         .json()["findings"]
                         .toArray()
                         .size(),
                     2);
            QCOMPARE(check(name.c_str(), {"--limit", "pipelines=0", "--limit", "bytes=0", "--against", file}).exitCode,
                     0);
        }
    }

    void aRecipesBudgetsStopItsBake()
    {
        const Path recipe = *m_folder / "library.pso.json";
        const Blob before = contentOf(*m_folder / "library.psoa");
        QCOMPARE(check("library.pso.json", {}).exitCode, 0);
        rewrite("library.pso.json", "[1, 2, 3]", "[1, 2, 3, 4]");
        QCOMPARE(check("library.pso.json", {}).exitCode, 1);
        const Outcome refused = cli({"bake", recipe});
        QCOMPARE(refused.exitCode, 1);
        QVERIFY(refused.errors.contains("pipelines: 36, and the most allowed is 24."));
        QCOMPARE(contentOf(*m_folder / "library.psoa"), before);

        rewrite("library.pso.json", R"({"limits": {"pipelines": 24)",
                R"({"against": "library.psoa", "limits": {"pipelines": 11)");
        QCOMPARE(cli({"bake", recipe}).exitCode, 1);
        QCOMPARE(cli({"bake", recipe, "--ignore-budgets"}).exitCode, 0);
        QCOMPARE(cli({"bake", recipe}).exitCode, 0);
        rewrite("library.pso.json", "ps.samples", "ps.vgprs");
        QCOMPARE(cli({"bake", recipe}).exitCode, 2);
    }

    void registersAreCountedForATarget()
    {
        if (cli({"shader", *m_folder / "rock.psoa", "rock", "--target", "amd-gfx8"}).exitCode != 0)
            QSKIP("This needs Mesa's RADV.");
        const auto statsOn = [&](const char* target) {
            return cli({"shader", *m_folder / "rock.psoa", "rock+WET", "--target", target, "--json"})
                .json()["stats"]
                .toObject();
        };
        QVERIFY(statsOn("amd-gfx8").contains("sgprs"));
        QVERIFY(!statsOn("amd-gfx10.3").contains("sgprs"));
        const auto limited = [&](const std::string& limit) {
            return check("rock.psoa", {"--target", "amd-gfx10.3", "--where", "name=rock+WET", "--limit", limit})
                .exitCode;
        };
        const int registers = statsOn("amd-gfx10.3")["vgprs"].toInt();
        const int waves = statsOn("amd-gfx10.3")["occupancy"].toInt();
        QCOMPARE(limited(fmt::format("ps.vgprs={}", registers)), 0);
        QCOMPARE(limited(fmt::format("ps.vgprs={}", registers - 1)), 1);
        QCOMPARE(limited(fmt::format("ps.occupancy={}", waves - 1)), 0);
        QCOMPARE(limited(fmt::format("ps.occupancy={}", waves + 1)), 1);
        QCOMPARE(limited("ps.sgprs=200"), 2);
    }

    void aKeywordsCostIsReported()
    {
        const QJsonArray costs = cli({"causes", *m_folder / "rock.psoa", "--json"}).json()["keyword_costs"].toArray();
        QCOMPARE(costs.size(), 4);
        QCOMPARE(costs.last()["keyword"], "WET");
        QCOMPARE(costs.last()["samples"], QJsonArray({1, 1}));
    }

    /// Microsoft's compiler keeps its own counts in a part of the container that we do not read.
    void dxbcCountsAreThoseOfItsCompiler()
    {
        REQUIRE_CORPUS();
        int compared = 0;
        for (QDirIterator files(pathText(corpus("d3d")), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            const Blob shader = contentOf(pathOf(files.next()));
            const Bytes statistics = pso::containerPart(shader, "STAT");
            if (pso::ByteReader(statistics).u32() == 0 || dxbcCodeOf(shader).empty())
                continue;
            const InstructionCounts counts = countInstructions(shader).value();
            std::uint32_t samples = 0;
            for (std::size_t word = 14; word < 19; ++word) // Plain samples, loads, comparisons, biases and gradients.
                samples += pso::ByteReader(statistics, 4 * word).u32();
            QCOMPARE(counts.instructions, pso::ByteReader(statistics).u32());
            if (!files.fileName().startsWith("cs")) // It takes a load from a raw buffer for one from a texture.
                QCOMPARE(counts.samples, samples);
            ++compared;
        }
        QVERIFY(compared > 10);
    }

    void dxilIsCountedFromItsListing()
    {
        REQUIRE_CORPUS();
        for (const auto& [name, samples] :
             {std::pair("SolidColor.frag", 0U), {"TexturedQuad.frag", 1U}, {"Skybox.frag", 1U}}) {
            const auto counts = countInstructions(contentOf(corpus(fmt::format("d3d/sdl-gpu-examples/{}.dxil", name))));
            if (!counts)
                QSKIP("This needs DXC or llvm-dis.");
            QCOMPARE(counts->samples, samples);
            if (samples == 0)
                QCOMPARE(counts->instructions, 9U); // It loads four inputs, stores four outputs, and returns.
        }
    }

    void gitShowsAddedAndChangedArchives()
    {
        const auto git = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(),
                             {"-C", toUtf8(m_folder->folder()), "-c",
                              fmt::format("diff.psokiln.textconv='{}' show", toUtf8(program("psokiln-cli")))});
            return Program{{"git"}}.run(arguments).map(
                [](const Program::Output& it) { return QString::fromStdString(it.standard); });
        };
        if (!git({"init"}))
            QSKIP("This needs git.");
        m_folder->write(".gitattributes", "*.psoa -text diff=psokiln\n");
        must(git({"add", "rock.psoa"}));
        QVERIFY(must(git({"diff", "--cached"})).contains("\n+rock+WET: raster.cull = back\n"));
        rewrite("rock.pso.json", R"("pipelines")",
                R"("edits": [{"name": "rock+WET", "state": {"raster.cull": "none"}}], "pipelines")");
        QCOMPARE(cli({"bake", *m_folder / "rock.pso.json"}).exitCode, 0);
        QCOMPARE(must(git({"diff", "--unified=0"})).split('\n').filter(QRegularExpression("^[-+]rock")),
                 QStringList({"-rock+WET: raster.cull = back", "+rock+WET: raster.cull = none"}));
    }
};

KILN_TEST(BudgetsTest)
#include "budgets_test.moc"
