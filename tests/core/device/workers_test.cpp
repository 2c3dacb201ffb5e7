#include "base/worker.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QProcess>

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

/// The worker when things go wrong around it.
class WorkersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*"); }

    void oneShaderResetsTheGpuOnce()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("preview"));
        Recipe recipe = must(readRecipeFile(scratch / "game.pso.json"));
        recipe.matrices = {{.name = "{base}/{look}",
                            .bases = {"lava"},
                            .axes = {{"look", {"additive", "multiply", "x-ray", "two-sided"}}}}};
        const Outcome outcome = cli({"preview", scratch.write("game.pso.json", formatRecipe(recipe)), "--where", "lava",
                                     "-o", scratch / "sheet.png"},
                                    {"LD_LIBRARY_PATH=" KILN_RESETTING_LOADER,
                                     "KILN_RESETS=" + QString::fromStdString(toUtf8(scratch / "resets"))});
        QVERIFY2(outcome.output.contains("The GPU was reset"), outcome.output + outcome.errors.toUtf8());
        QCOMPARE(contentOf(scratch / "resets").size(), 1U);
    }

    void aBusyWorkerEndsWithItsParent()
    {
        // Each macro doubles the one before, so preprocessing would take years.
        std::string source = "#define M0\n";
        for (int i = 1; i <= 60; ++i)
            source += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
        const Scratch scratch;
        scratch.write("slow.hlsl", source + "M60\n[numthreads(1, 1, 1)] void main() {}");
        const Path recipe = scratch.write(
            "slow.pso.json", R"({"version": 1, "pipelines": [{"name": "a", "shaders": {"cs": "slow.hlsl"}}]})");

        QProcess parent;
        parent.start(QString::fromStdString(toUtf8(program("psokiln-cli"))),
                     {"info", QString::fromStdString(toUtf8(recipe))});
        QVERIFY(parent.waitForStarted());
        QStringList worker;
        const auto isBusy = [&] {
            constexpr int userTicks = 13;
            for (const QStringList& child : childrenOf(parent.processId()))
                worker = child;
            return worker.value(userTicks).toInt() > 50;
        };
        QTRY_VERIFY_WITH_TIMEOUT(isBusy(), 60'000);
        parent.kill();
        parent.waitForFinished();
        QTRY_VERIFY(QFile::symLinkTarget("/proc/" + worker[0] + "/exe").isEmpty());
    }
};

KILN_TEST(WorkersTest)
#include "workers_test.moc"
