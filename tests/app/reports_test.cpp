#include "pso/text.h"
#include "support/driver_caches.h"
#include "support/test_main.h"
#include "support/unreal_files.h"

#include <QJsonObject>

using namespace psokiln;
using namespace psokiln::test;

class ReportsTest : public QObject {
    Q_OBJECT

    QByteArray saved(std::string_view name) const { return QByteArrayView(contentOf(m_scratch / name)).toByteArray(); }

    const Scratch m_scratch;
    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void everyCommandHasEveryForm()
    {
        const UnrealGame game;
        const Path recording = game.writeInto(m_scratch);
        const Path log = m_scratch.write("game.log", "LogRHI: Display: Encountered a new graphics PSO: " + game.moss);
        const Path edited = testData("v1/edits.pso.json");
        const std::pair<std::vector<Argument>, const char*> commands[] = {
            {{"info", m_small}, "Blend"},
            {{"list", m_small}, "panel/glow"},
            {{"show", m_small, "panel"}, "raster.cull"},
            {{"verify", m_small, "--target", "amd-gfx8"}, "wrong_target"},
            {{"lint", testData("v1/mistakes.pso.json")}, "same_effect"},
            {{"diff", m_small, edited}, "depth.func"},
            {{"nearest", edited, "--in", m_small}, "derivable"},
            {{"misses", log, "--in", recording}, "M_Moss"},
            {{"causes", recording}, "Cull"},
            {{"shader", m_small, "panel"}, "panel/glow"},
            {{"explain", m_small, testData("v1/panel.psodump")}, "blend"},
            {{"merge", m_small, edited.parent_path() / "small.foz", "--dry-run"}, "conflicting"},
            {{"bake", m_small, "-o", m_scratch / "out.psoa"}, "out.psoa"}};
        for (const auto& [command, expected] : commands) {
            const auto runWith = [&command = command](std::vector<Argument> flags) {
                flags.insert(flags.begin(), command.begin(), command.end());
                return cli(flags);
            };
            for (const auto& [flag, file] : {std::pair("--json", "report.json"), std::pair("--csv", "report.csv")}) {
                const Outcome outcome = runWith({flag, "--report", m_scratch / file});
                QVERIFY2(QString(outcome.output).contains(expected, Qt::CaseInsensitive),
                         (outcome.output + outcome.errors.toUtf8()).constData());
                QCOMPARE(saved(file), outcome.output);
            }
            QVERIFY(runWith({"--report", m_scratch / "report.html"}).exitCode < 2);
            QVERIFY(saved("report.html").startsWith("<!doctype html>"));
            QVERIFY2(saved("report.html").contains(expected), expected);
        }
    }

    void noFormHidesDamageOrALoss()
    {
        Blob bytes = contentOf(m_small);
        const Archive sound = openFile(m_small);
        const Place shader = *sound.components[pipelineOf(sound, "count").components[Slot::cs]].place;
        std::fill_n(&bytes[shader.offset], shader.size, 0);
        const Path damaged = m_scratch.write("damaged.psoa", pso::asText(bytes));
        for (const char* file : {"lint.txt", "lint.html"}) {
            const Outcome outcome = cli({"lint", damaged, "--report", m_scratch / file});
            QVERIFY(saved(file).contains("all zeros"));
            QVERIFY(outcome.errors.contains("all zeros"));
            QVERIFY(!outcome.output.contains("all zeros"));
        }
        QVERIFY(cli({"nearest", damaged, "--in", m_small}).errors.contains("all zeros"));
        for (const char* command : {"merge", "prune"}) {
            QVERIFY(cli({command, damaged, "--skip-damaged", "--dry-run", "--csv"}).output.contains("left_out,count"));
            QVERIFY(cli({command, damaged, "--skip-damaged", "-o", m_scratch / "rest.psoa", "--csv"})
                        .output.contains("left_out,count"));
        }
        QVERIFY(cli({"shader", m_small, "panel", "--csv"}).output.contains("OpEntryPoint"));
    }

    void aReportThatCannotBeSavedStopsTheBake()
    {
        const Path precious = m_scratch.copy(testData("v1/small.foz"));
        QCOMPARE(cli({"bake", m_small, "-o", m_scratch / "new.psoa", "--report", precious}).exitCode, 2);
        QVERIFY(!FileStamp::of(m_scratch / "new.psoa"));
        QVERIFY(contentOf(precious) == contentOf(testData("v1/small.foz")));
    }

    void theOrderOfASetsFilesChangesNoAnswer()
    {
        const Path trace = testData("v1/small.graphicsstate");
        const auto sortedLines = [](const std::vector<Argument>& arguments) {
            const Outcome outcome = cli(arguments);
            QList<QByteArray> lines = (outcome.output + outcome.errors.toUtf8()).split('\n');
            std::ranges::sort(lines);
            return lines;
        };
        QVERIFY(cli({"info", trace, m_small}).output.contains("Largest"));
        QCOMPARE(sortedLines({"info", trace, m_small}), sortedLines({"info", m_small, trace}));
        QCOMPARE(sortedLines({"list", trace, m_small, "--where", "ps.vgprs>1"}),
                 sortedLines({"list", m_small, trace, "--where", "ps.vgprs>1"}));
    }

    void aDriversCacheGivesNoEmptyAnswerAboutPipelines()
    {
        const Path cache = m_scratch.write("amd.bin", madeUpVulkanCache(0x1002, 1, 1));
        for (const char* command : {"list", "lint", "causes"}) {
            const Outcome outcome = cli({command, cache});
            QCOMPARE(outcome.exitCode, 2);
            QVERIFY(outcome.errors.contains("driver's cache"));
        }
        QCOMPARE(cli({"list", cache, m_small}).output, cli({"list", m_small}).output);
        QCOMPARE(cli({"bake", m_small, cache, "-o", m_scratch / "both.psoa"}).exitCode, 2);
    }
};

KILN_TEST(ReportsTest)
#include "reports_test.moc"
