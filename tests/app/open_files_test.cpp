#include "support/fixtures.h"
#include "support/test_main.h"

#include <QFile>

#include <thread>

using namespace psokiln;
using namespace psokiln::test;

/// Windows does not replace a file that is open.
class OpenFilesTest : public QObject {
    Q_OBJECT

    static Outcome addVariant(const Path& path)
    {
        return cli({"derive", path, "--base", "panel", "--preset", "wireframe", "-o", path});
    }

    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void initTestCase()
    {
#ifndef Q_OS_WIN
        QSKIP("Only Windows locks a file that is open.");
#endif
    }

    void aFileThatIsHeldOpenIsNamedAndLeftAlone()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        const Path backup = scratch.write("small.psoa.bak", "an earlier backup");
        QFile holder(path);
        QVERIFY(holder.open(QIODevice::ReadOnly));
        const Outcome outcome = addVariant(path);
        QVERIFY2(outcome.exitCode == 2 && outcome.errors.contains("small.psoa: another program has it open"),
                 qPrintable(outcome.errors));
        QVERIFY(contentOf(path) == contentOf(m_small));
        QCOMPARE(pso::asText(contentOf(backup)), "an earlier backup");
        QCOMPARE(must(listFolder(scratch.folder())).size(),
                 4U); // Each has its lasting copy, and no temporary file is left.
    }

    void aFileThatIsOpenForAMomentIsWaitedFor()
    {
        const Scratch scratch;
        const Path path = scratch.write("notes.txt", "old");
        QFile holder(path);
        QVERIFY(holder.open(QIODevice::ReadOnly));
        const std::jthread scanner([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(200));
            holder.close();
        });
        Job job;
        QCOMPARE(errorOf(writeFile({path}, pso::asBytes("new"), job)), "");
        QCOMPARE(pso::asText(contentOf(path)), "new");
    }
};

KILN_TEST(OpenFilesTest)
#include "open_files_test.moc"
