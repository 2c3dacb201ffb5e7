#include "recipe/derive.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace psokiln;
using namespace psokiln::test;
namespace fs = std::filesystem;

namespace {

/// So many syncs succeed, and all later ones fail.
int syncsLeft = INT_MAX;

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

/// Takes the place of the C library's, to play a disk that fails.
extern "C" int fsync(int descriptor)
{
    errno = EIO;
    return syncsLeft-- > 0 ? fdatasync(descriptor) : -1;
}

/// A kill, a full disk or a failed sync leaves the old file whole.
class DiskFaultsTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");
    const Blob m_old = contentOf(m_small);
    const Project m_edited =
        must(deriveVariants(openProject(m_small), {.base = "panel", .presets = {"wireframe"}})).project;

private Q_SLOTS:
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
                Job job;
                must(writeFile({path, FileKind::recipe}, pso::asBytes(text), job));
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

    void aFailedSyncReplacesNothing()
    {
        for (const int successes : {0, 1}) { // The backup is synced, and then the file.
            const Scratch scratch;
            const Path path = scratch.copy(m_small);
            syncsLeft = successes;
            const auto report = bakeTo(m_edited.archive(), path);
            syncsLeft = INT_MAX;
            QVERIFY(errorOf(report).contains("Input/output error"));
            QVERIFY(contentOf(path) == m_old);
            QCOMPARE(std::distance(fs::directory_iterator(scratch.folder()), {}), 1);
        }
    }
};

KILN_TEST(DiskFaultsTest)
#include "disk_faults_test.moc"
