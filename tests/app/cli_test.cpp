#include "pso/text.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace psokiln;
using namespace psokiln::test;

/// Scripts depend on these commands, flags, exit codes and JSON members.
class CliTest : public QObject {
    Q_OBJECT

    Path damagedCopy(std::size_t length) const
    {
        const Archive sound = openFile(m_small);
        const std::uint64_t offset = sound.components[pipelineOf(sound, "count").components[Slot::cs]].place->offset;
        return m_scratch.write("damaged.psoa",
                               patched(contentOf(m_small), {{offset, length, SharedBytes(Blob(length, 0xee))}}));
    }

    const Scratch m_scratch;
    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void infoCounts()
    {
        const QJsonValue json = cli({"info", m_small, "--json"}).json();
        QCOMPARE(json["format"], "psoa");
        for (const auto& [member, count] :
             {std::pair{"total", 6}, {"graphics", 4}, {"compute", 2}, {"variants", 4}, {"families", 1}})
            QCOMPARE(json["pipelines"][member], count);
        QCOMPARE(json["components"]["shader"]["unique"], 3);
        QCOMPARE(json["components"]["shader"]["references"], 10);
        QVERIFY(json["components"]["blend"]["bytes"].toInt() > 0);
        QVERIFY(cli({"info", m_small}).output.contains("Sharing saves"));
    }

    void listTakesAQuery()
    {
        QCOMPARE(
            cli({"list", m_small, "--where", "raster.cull=front", "--json"}).json(),
            parseJson(R"([{"name": "panel/glow/back", "kind": "graphics", "base": "panel/glow", "status": "good"}])"));
    }

    void showGivesFields()
    {
        const QJsonValue json = cli({"show", m_small, "panel/glow", "--json"}).json();
        QCOMPARE(json["base"], "panel");
        QCOMPARE(json["fields"]["blend.rt0.dst"], "one");
        QCOMPARE(json["fields"]["raster.depth_bias"], -4);
        QCOMPARE(json["fields"]["shader.ps"].toString().size(), 16);
        QVERIFY(json["dynamic"].toArray().contains("viewport.rectangles"));
        QVERIFY(json["ignored"].toArray().contains("stencil.front.func"));
    }

    void diffExitsWith1OnADifference()
    {
        const Outcome outcome = cli({"diff", m_small, "--pipelines", "panel", "panel/two-sided", "--json"});
        QCOMPARE(outcome.exitCode, 1);
        QCOMPARE(outcome.json()["changed"][0]["fields"],
                 parseJson(R"([{"path": "raster.cull", "from": "back", "to": "none"}])"));
        QCOMPARE(cli({"diff", m_small, "--pipelines", "panel", "panel", "--exact"}).exitCode, 0);
    }

    void deriveAndBakeWrite()
    {
        const Path output = m_scratch / "out.psoa";
        QCOMPARE(
            cli({"bake", testData("v1/small.pso.json"), "-o", output, "--compress", "--target", "bytecode"}).exitCode,
            0);
        const Outcome outcome = cli({"derive", output, "--base", "panel", "--name", "wire", "--set",
                                     "raster.fill=wireframe", "--set", "depth.write=false", "-o", output, "--json"});
        QCOMPARE(outcome.json()["names"], QJsonArray{"wire"});
        QCOMPARE(cli({"derive", output, "--where", "wire", "--preset", "additive", "-o", output}).exitCode, 0);
        QCOMPARE(valueOf(openFile(output), "wire/additive", "depth.write"), "false");
        QVERIFY(openFile(output).isCompressed);
    }

    void verifyExplainsDamageAndSavesAReport()
    {
        QCOMPARE(cli({"verify", m_small, "--recipe", testData("v1/small.pso.json")}).exitCode, 0);
        const Outcome outcome = cli({"verify", damagedCopy(1), "--json", "--report", m_scratch / "report.html"});
        QCOMPARE(outcome.exitCode, 1);
        const QJsonValue finding = outcome.json()["findings"][0];
        QCOMPARE(finding["code"], "damaged_byte");
        QCOMPARE(finding["severity"], "error");
        QCOMPARE(finding["pipelines"], (QJsonArray{"count", "count/slow"}));
        QVERIFY(finding["offset"].toInt() > 0);
        QVERIFY(!finding["next_step"].toString().isEmpty());
        QVERIFY(pso::asText(contentOf(m_scratch / "report.html")).find(finding["message"].toString().toStdString()) !=
                std::string::npos);
    }

    void repairExitsWith1IfAnythingIsLost()
    {
        const Path output = m_scratch / "fixed.psoa";
        QCOMPARE(cli({"repair", damagedCopy(1), "-o", output, "--json"}).json()["repaired"],
                 (QJsonArray{"count", "count/slow"}));
        QVERIFY(contentOf(output) == contentOf(m_small));
        const Outcome lossy = cli({"repair", damagedCopy(50), "-o", output, "--json"});
        QCOMPARE(lossy.exitCode, 1);
        QCOMPARE(lossy.json()["lost"], (QJsonArray{"count", "count/slow"}));
        QCOMPARE(cli({"repair", damagedCopy(50), "--from", m_small, "-o", output}).exitCode, 0);
    }

    void explainJudgesExtractedBlobs()
    {
        const Path folder = m_scratch / "blobs";
        QVERIFY(
            cli({"extract", m_small, "panel", "-o", folder, "--json"}).json()["files"].toArray().contains("ps.bin"));
        QCOMPARE(cli({"explain", m_small, "panel", folder}).exitCode, 0);
        std::filesystem::remove(folder / "ps_metadata.bin");
        const Outcome outcome = cli({"explain", m_small, "panel", folder, "--json"});
        QCOMPARE(outcome.exitCode, 1);
        QCOMPARE(outcome.json()["findings"][0]["code"], "missing_component");
    }

    void whatCannotBeDoneExitsWith2AndSaysWhy()
    {
        const auto complaint = [](const std::vector<Argument>& arguments) {
            const Outcome outcome = cli(arguments);
            return outcome.exitCode == 2 ? outcome.errors : QString();
        };
        QVERIFY(complaint({"info", m_scratch / "gone.psoa"}).contains("gone.psoa"));
        QVERIFY(complaint({"show", m_small, "pannel"}).contains("\"panel\""));
        QVERIFY(complaint({"derive", m_small, "--base", "panel", "--set", "topology=line", "-o", m_scratch / "x.psoa"})
                    .contains("recompile"));
        QVERIFY(complaint({"list"}).contains("FILE"));
    }

    void theManualListsEveryCode()
    {
        const Blob manual = contentOf(sourceFile("docs/diagnosis.md"));
        for (const CodeInfo& code : allCodes())
            QVERIFY2(pso::asText(manual).find('`' + std::string(code.name) + '`') != std::string::npos,
                     code.name.data());
    }
};

KILN_TEST(CliTest)
#include "cli_test.moc"
