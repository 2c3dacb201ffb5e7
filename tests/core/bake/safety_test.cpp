#include "bake/derive.h"
#include "bake/recovery.h"
#include "report/html_report.h"
#include "support/fixtures.h"

#include <QJsonArray>
#include <QTest>

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace psokiln;
using namespace psokiln::test;
namespace fs = std::filesystem;

namespace {

/// Runs `work` in a copy of this process. True if a signal ended it.
bool isKilledDuring(const std::function<void()>& work)
{
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status);
}

/// From here on, no file can grow past `size`.
void limitFiles(rlim_t size, void (*whenExceeded)(int))
{
    std::signal(SIGXFSZ, whenExceeded);
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = size;
    setrlimit(RLIMIT_FSIZE, &limit);
}

} // namespace

/// Whatever goes wrong, the old data stays whole, and users' text stays text.
class SafetyTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");
    const Blob m_old = contentOf(m_small);
    const Project m_edited =
        must(deriveVariants(openProject(m_small), {.base = "panel", .presets = {"wireframe"}})).project;

private Q_SLOTS:
    void aRebakeKeepsTheLastDifferentFile()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        QCOMPARE(must(bakeTo(m_edited.archive(), path)).backup, scratch / "small.psoa.bak");
        QVERIFY(must(bakeTo(m_edited.archive(), path)).backup.empty());
        QVERIFY(contentOf(scratch / "small.psoa.bak") == m_old);
        QCOMPARE(openFile(scratch / "small.psoa.bak").size(), 6U);

        fs::remove(scratch / "small.psoa.bak");
        QCOMPARE(cli({"bake", m_small, "-o", path, "--no-backup"}).exitCode, 0);
        QVERIFY(!fs::exists(scratch / "small.psoa.bak"));
    }

    void aKillAtAnyStepOfARebakeLeavesTheOldFile()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        int killAt = 0;
        const auto rebake = [&] {
            Job job([reports = 0, killAt](std::string_view, int) mutable {
                if (reports++ == killAt)
                    raise(SIGKILL);
            });
            must(bake(m_edited.archive(), {path}, job));
        };
        for (; isKilledDuring(rebake); ++killAt) {
            QVERIFY(contentOf(path) == m_old);
            QVERIFY(!fs::exists(backupPathOf(path)) || contentOf(backupPathOf(path)) == m_old);
        }
        QVERIFY(killAt > 10);
        QCOMPARE(openFile(path).size(), 7U);
    }

    void aKillAtAnyByteOfASaveLeavesTheOldFile()
    {
        const Scratch scratch;
        const Path path = scratch.write("game.pso.json", "the old recipe");
        const std::string text = formatRecipe(m_edited.recipe());
        for (rlim_t size = 0; size < text.size(); ++size) {
            QVERIFY(isKilledDuring([&] {
                limitFiles(size, [](int) { raise(SIGKILL); });
                must(replaceFile(path, pso::asBytes(text)));
            }));
            QCOMPARE(pso::asText(contentOf(path)), "the old recipe");
        }
    }

    void aFullDiskIsNamed()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        for (const rlim_t room : {std::size_t{0}, m_old.size() / 2, m_old.size()}) {
            limitFiles(room, SIG_IGN);
            const auto report = bakeTo(m_edited.archive(), path);
            limitFiles(RLIM_INFINITY, SIG_DFL);
            QVERIFY(errorOf(report).contains("small.psoa: File too large"));
            QVERIFY(contentOf(path) == m_old);
            QCOMPARE(std::distance(fs::directory_iterator(scratch.folder()), {}), 1);
        }
    }

    void aReadOnlyFileIsLeftAlone()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        fs::permissions(path, fs::perms::owner_read);
        QVERIFY(errorOf(bakeTo(m_edited.archive(), path)).contains("read-only"));
        QVERIFY(contentOf(path) == m_old);
    }

    void aMissingImportIsNamedAndNothingIsWritten()
    {
        const Scratch scratch;
        const Path output = scratch.copy(m_small);
        const Outcome outcome =
            cli({"bake", scratch.write("a.pso.json", R"({"version": 1, "import": ["gone.foz"]})"), "-o", output});
        QCOMPARE(outcome.exitCode, 2);
        QVERIFY(outcome.errors.contains("a.pso.json") && outcome.errors.contains("gone.foz"));
        QVERIFY(contentOf(output) == m_old);
    }

    void aRecoveryCopyIsLeftToItsWindowAndOpensByItself()
    {
        const Scratch scratch;
        std::optional<RecoveryCopy> copy(scratch.folder());
        must(copy->save(std::array{m_small}, m_edited.recipe()));
        QVERIFY(RecoveryCopy::adoptAbandoned(scratch.folder()).empty());
        copy.reset();
        const auto found = RecoveryCopy::adoptAbandoned(scratch.folder());
        QCOMPARE(found.at(0)->opened(), std::vector{m_small});
        QVERIFY(must(found[0]->recipe(m_edited.recipe().folder)) == m_edited.recipe());
        QCOMPARE(openFile(found[0]->path()).size(), 7U);
    }

    void oddNamesStayText_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("cell");
        QTest::newRow("markup") << "<img src=x>&amp;" << QByteArray("<img src=x>&amp;");
        QTest::newRow("formula") << "=SUM(A1)" << QByteArray("'=SUM(A1)");
        QTest::newRow("quotes") << "say \"a,b\"; DROP TABLE groups; --'"
                                << QByteArray("\"say \"\"a,b\"\"; DROP TABLE groups; --'\"");
        QTest::newRow("parent folder") << "../../outside" << QByteArray("../../outside");
        QTest::newRow("not Latin") << "岩/скала/صخرة" << QByteArray("岩/скала/صخرة");
    }

    void oddNamesStayText()
    {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, cell);
        const Scratch scratch;
        const Path path = scratch / "odd.psoa";
        QCOMPARE(
            cli({"derive", m_small, "--base", "panel", "--name", name.toStdString(), "--preset", "x-ray", "-o", path})
                .exitCode,
            0);
        QCOMPARE(cli({"list", path, "--json"}).json().toArray().last()[u"name"], name);
        QVERIFY(cli({"list", path, "--csv"}).output.contains('\n' + cell + ','));

        const Archive archive = openFile(path);
        const std::vector<Finding> findings{
            {.code = Code::damagedByte, .message = name.toStdString(), .pipelines = {name.toStdString()}}};
        const QString html = QString::fromStdString(integrityHtml(archive, findings));
        QVERIFY(!html.contains("<img") && html.contains(name.left(4).toHtmlEscaped()));

        QCOMPARE(cli({"extract", path, name.toStdString(), "-o", scratch / "a/b/blobs"}).exitCode, 0);
        for (const auto& entry : fs::recursive_directory_iterator(scratch.folder()))
            QVERIFY(entry.is_directory() || entry.path() == path ||
                    entry.path().parent_path() == scratch / "a/b/blobs");
    }
};

QTEST_GUILESS_MAIN(SafetyTest)
#include "safety_test.moc"
