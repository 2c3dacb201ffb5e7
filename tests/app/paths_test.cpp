#include "pso/text.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>

using namespace psokiln;
using namespace psokiln::test;

/// Paths as people have them, on every system.
class PathsTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void everyCommandWorksInAnyFolder_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::newRow("not Latin") << "岩 скала صخرة 🪨";
        QTest::newRow("long") << QString("a folder with a rather long name/").repeated(10) + "end";
    }

    void everyCommandWorksInAnyFolder()
    {
        QFETCH(const QString, folder);
        const Scratch scratch;
        const Path path = scratch.write(folder.toStdString() + "/игра.psoa", contentOf(m_small));
        const Path here = path.parent_path();
        scratch.write(folder.toStdString() + "/общий.hlsli", "RWStructuredBuffer<uint> result;");
        scratch.write(folder.toStdString() + "/счёт.hlsl",
                      "#include \"общий.hlsli\"\n[numthreads(1, 1, 1)] void main() { result[0] = 1; }");
        const Path recipe =
            scratch.write(folder.toStdString() + "/game.pso.json", R"({"version": 1, "output": "игра.psoa",
            "import": "игра.psoa", "pipelines": [{"name": "счёт", "shaders": {"cs": "счёт.hlsl"}}]})");

        // Each of the first four writes over a file that it has read.
        for (const std::vector<Argument>& command : std::vector<std::vector<Argument>>{
                 {"derive", path, "--base", "panel", "--name", "岩", "--preset", "wireframe", "-o", path},
                 {"bake", recipe},
                 {"merge", path, m_small, "-o", path},
                 {"prune", path, "-o", path},
                 {"repair", m_small, "--from", path, "--dry-run", "-o", here / "copy.psoa"},
                 {"extract", path, "岩", "-o", here / toPath("части")},
                 {"explain", path, "岩", here / toPath("части")},
                 {"verify", here}}) {
            const Outcome outcome = cli(command);
            QVERIFY2(outcome.exitCode == 0, qPrintable(std::get<const char*>(command[0]) + (": " + outcome.errors)));
        }
        const QStringList names = namesOf(openFile(path));
        QVERIFY(names.size() == 8);
        QVERIFY(names.contains("岩"));
        QVERIFY(names.contains("счёт"));
    }

    void anExtensionMayBeInCapitals()
    {
        const Scratch scratch;
        QCOMPARE(cli({"bake", m_small, "-o", scratch / "GAME.PSOA"}).errors, "");
        QCOMPARE(cli({"verify", scratch / "GAME.PSOA", "--report", scratch / "REPORT.JSON"}).errors, "");
        QVERIFY(jsonOf(scratch / "REPORT.JSON")["findings"].isArray());
    }

    void letterCaseCountsWhereTheSystemSaysSo()
    {
        const Scratch scratch;
        QCOMPARE(isSameFile(scratch / "Ärger.psoa", scratch / "äRGER.psoa"), isWindows);
        const Outcome outcome = cli({"bake", m_small, "-o", scratch / "out.psoa", "--depfile", scratch / "OUT.psoa"});
        QCOMPARE(outcome.errors.contains("another output"), isWindows);
    }

    void aRecipeKeepsDrivesAndShares()
    {
        if (!isWindows)
            QSKIP("Only Windows has drives and shares.");
        const Recipe onShare{.folder = "//server/share/game", .imports = {"..\\caches\\a.foz", "D:\\b.foz"}};
        QCOMPARE(pathText(onShare.importPaths()[0]), "//server/share/caches/a.foz");
        const Recipe moved = onShare.respelledFor("d:/Work");
        QCOMPARE(toList(moved.imports), (QStringList{"//server/share/caches/a.foz", "../b.foz"}));
        QCOMPARE(pathText(moved.importPaths()[0]), "//server/share/caches/a.foz");
    }

    void outputHasTheSameLineEndingsEverywhere()
    {
        QVERIFY(!cli({"list", m_small}).output.contains('\r'));
        QVERIFY(!cli({"list", m_small, "--csv"}).output.contains("\r\r"));
    }
};

KILN_TEST(PathsTest)
#include "paths_test.moc"
