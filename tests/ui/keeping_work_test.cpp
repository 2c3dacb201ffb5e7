#include "recipe/derive.h"
#include "support/generator.h"
#include "support/test_main.h"
#include "ui/document/autosave.h"
#include "ui/support/text.h"
#include "ui/widgets/banner.h"
#include "window_driver.h"
#include "workspace/recovery.h"

#include <QLineEdit>
#include <QProcess>
#include <QSemaphore>
#include <QSignalSpy>
#include <QTableView>
#include <QTextBrowser>

#include <cstdlib>

using namespace psokiln;
using namespace psokiln::test;

namespace {

constexpr auto doomedVariable = "KILN_TEST_EDIT_AND_DIE";
constexpr int killed = 99; // The exit code of a window that ends with nothing cleaned up.

} // namespace

class KeepingWorkTest : public QObject {
    Q_OBJECT

    /// In a process of its own, which is killed once its edit has had time to be kept.
    static void editElsewhereAndDie(const Path& file)
    {
        QProcess window;
        window.setEnvironment(QProcess::systemEnvironment() << QString(doomedVariable) + '=' + pathText(file));
        window.start(QCoreApplication::applicationFilePath(), {"keeping_work_test"});
        QVERIFY(window.waitForFinished(120'000));
        QCOMPARE(window.exitCode(), killed);
    }

    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void aRecoveryCopyOfTheFirstReleaseOnlyAdds()
    {
        const Scratch scratch;
        scratch.copy(testData("v1/small.psoa"));
        const Path recipe = scratch.write(
            "game.pso.json",
            R"({"version": 1, "import": "small.psoa", "variants": [{"name": "theirs", "base": "panel"}]})");
        scratch.write(
            "recovery/1.pso.json",
            R"({"version": 1, "import": ["../small.psoa"], "variants": [{"name": "mine", "base": "panel"}]})");
        scratch.write("recovery/1.pso.json.opened", toUtf8(recipe) + '\n');
        const auto copies = RecoveryCopy::adoptAbandoned(scratch / "recovery");
        Job job;
        const WorkingCopy opened = must(WorkingCopy::open(copies.at(0)->opened(), {}, job));
        const Reloaded restored = must(opened.restore(must(copies[0]->edits(scratch.folder())), {}, job));
        QCOMPARE(namesOf(restored.copy.project().archive()).mid(6), (QStringList{"theirs", "mine"}));
    }

    void aRecoveryCopyIsLeftToItsWindowAndOpensByItself()
    {
        const Scratch scratch;
        const Path small = testData("v1/small.psoa");
        const Project edited =
            must(deriveVariants(openProject(small), {.base = "panel", .presets = {"wireframe"}})).project;
        std::optional<RecoveryCopy> copy(scratch.folder());
        must(copy->save(std::array{small}, {openProject(small).recipe(), edited.recipe()}));
        QVERIFY(RecoveryCopy::adoptAbandoned(scratch.folder()).empty());
        copy.reset();
        const auto found = RecoveryCopy::adoptAbandoned(scratch.folder());
        QCOMPARE(found.at(0)->opened(), std::vector{small});
        const UnsavedEdits edits = must(found[0]->edits(edited.recipe().folder));
        QVERIFY(edits.edited == edited.recipe());
        QVERIFY(edits.base == openProject(small).recipe());
        QCOMPARE(openFile(found[0]->path()).size(), 7U);
    }

    void initTestCase()
    {
        if (!qEnvironmentVariableIsSet(doomedVariable))
            return;
        WindowDriver user;
        user.open(pathOf(qEnvironmentVariable(doomedVariable)));
        user.press(QKeySequence::New);
        QTRY_VERIFY(!QDir(ui::Autosave::folder()).entryList({"*.json"}).isEmpty());
        std::_Exit(killed);
    }

    void cleanup() { qunsetenv(WindowDriver::homeVariable); }

    void editsComeBackAfterAKill()
    {
        const Scratch home;
        qputenv(WindowDriver::homeVariable, pathText(home.folder()).toUtf8());
        const Path path = home.copy(m_small);
        editElsewhereAndDie(path);
        {
            WindowDriver user;
            WindowDriver::clickButton(user.window(), "offer");
            user.waitUntilIdle();
            QCOMPARE(namesOf(user.archive(), "variant"), QStringList{"panel/variant"});
            QVERIFY(user.document().hasEditsInNoFile());
            QVERIFY(contentOf(path) == contentOf(m_small));
            QCOMPARE(QDir(ui::Autosave::folder()).entryList({"*.json"}).size(), 1);
            user.press(QKeySequence("Ctrl+B"));
        }
        WindowDriver later;
        QVERIFY(later.find<QFrame>("Recovery").isHidden());
    }

    void editsWhoseFileIsGoneAreKept()
    {
        const Scratch home;
        qputenv(WindowDriver::homeVariable, pathText(home.folder()).toUtf8());
        editElsewhereAndDie(home.copy(m_small));
        std::filesystem::remove(home / "small.psoa");
        WindowDriver user;
        WindowDriver::clickButton(user.window(), "offer");
        user.waitUntilIdle();
        QVERIFY(user.message().contains("small.psoa"));
        const QString copy = static_cast<ui::Banner&>(user.find<QFrame>("Recovery")).text().section("kept in ", 1);
        QVERIFY(pso::asText(contentOf(pathOf(copy))).find("panel/variant") != std::string::npos);
    }

    void aSecondWindowAsksBeforeOverwritingTheFirstOnesRebake()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        WindowDriver second;
        second.open(path);
        second.select("count");
        second.press(QKeySequence::New);
        {
            WindowDriver first;
            first.open(path);
            first.press(QKeySequence::New);
            first.press(QKeySequence("Ctrl+B"));
        }
        second.waitUntilIdle();
        second.answer("cancel");
        second.press(QKeySequence("Ctrl+B"));
        QCOMPARE(namesOf(openFile(path), "variant"), QStringList{"panel/variant"});
        second.press(QKeySequence::Refresh);
        second.press(QKeySequence("Ctrl+B"));
        QCOMPARE(namesOf(openFile(path), "variant"), (QStringList{"panel/variant", "count/variant"}));
    }

    void aFileThatIsShortenedWhileOpenCostsNothing()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        WindowDriver user;
        user.open(path);
        user.press(QKeySequence::New);
        std::filesystem::resize_file(path, 100);
        QTRY_VERIFY(user.message().contains("changed on disk"));
        user.answer("overwrite");
        user.press(QKeySequence("Ctrl+B"));
        QCOMPARE(openFile(path).size(), 7U);
        QCOMPARE(contentOf(backupPathOf(path)).size(), 100U);
    }

    void aSlowRebakeIsNotTakenForAnotherProgram()
    {
        const Scratch scratch;
        const Path path = scratch.copy(testData("v1/small.psoa"));
        WindowDriver user;
        user.open(path);
        const QSignalSpy changes(&user.document(), &ui::Document::changedOnDisk);
        {
            const auto paused = user.document().pauseWatching();
            must(bakeTo(generateArchive(4), path));
            QTest::qWait(800); // Longer than the watcher waits for quiet.
            QCOMPARE(changes.size(), 0);
        }
        QTRY_COMPARE(changes.size(), 1);
    }

    void aLargeArchiveShowsRowsEarlyAndIsListedInTheBackground()
    {
        const Scratch scratch;
        const Path path = scratch.write("large.psoa", encoded(generateArchive(24'000), ".psoa"));
        WindowDriver user;
        const QAbstractItemModel& early = *user.find<QAbstractItemView>("First pipelines").model();
        QStringList shown;
        const auto watch = connect(&early, &QAbstractItemModel::modelReset, this,
                                   [&] { shown.append(early.index(999, 0).data().toString()); });
        user.open(path);
        disconnect(watch);
        QCOMPARE(shown, (QStringList{QString::fromStdString(user.archive()[999].name), ""}));
        auto& list = user.find<QAbstractItemView>("Pipelines");
        QTRY_COMPARE(list.model()->rowCount(), 24'000);
        user.type(user.find<QLineEdit>("Search"), "fill=wireframe");
        QTRY_COMPARE(list.model()->rowCount(), 6000);
        user.press(QKeySequence("Ctrl+Shift+A"));
        QVERIFY(user.text("Summary").endsWith("6000 selected"));
    }

    void aTableSortedInTheBackgroundKeepsItsCurrentRow()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.write("large.psoa", encoded(generateArchive(24'000), ".psoa")));
        user.showPage(PageId::sharing);
        auto& bytes = user.find<QTableView>("Users");
        bytes.sortByColumn(0, Qt::DescendingOrder);
        QTRY_COMPARE(bytes.model()->index(23'999, 0).data().toString(), "level0/material0/pass0");
        QCOMPARE(bytes.currentIndex().row(), 23'999);
    }

    void cancelDoesNotWaitForTheWorkToNotice()
    {
        const Scratch scratch;
        QSemaphore mayGoOn;
        QStringList outcomes;
        {
            WindowDriver user;
            const auto work = [&](Job& job) {
                mayGoOn.acquire();
                return writeFile({scratch / "late"}, {}, job);
            };
            user.window().tasks().run(this, work, [&](const Result<>& result) { outcomes.append(errorOf(result)); });
            const QSemaphoreReleaser releaser(mayGoOn);
            WindowDriver::clickButton(user.window(), "Cancel work");
            QVERIFY(!user.window().tasks().isBusy());
        }
        QCOMPARE(outcomes, QStringList{"Cancelled. Nothing was changed."});
        QVERIFY(std::filesystem::is_empty(scratch.folder()));
    }

    void workThatThrowsEndsWithAMessage()
    {
        WindowDriver user;
        QString message;
        user.window().tasks().run(
            this, [](Job&) -> Result<> { throw std::out_of_range("no such thing"); },
            [&](const Result<>& result) { message = errorOf(result); });
        user.waitUntilIdle();
        QVERIFY(message.contains("no such thing"));
    }

    void theManualOpensInTheWindow()
    {
        WindowDriver user;
        user.chooseMenu({"manual"});
        QVERIFY(user.find<QTextBrowser>("Manual page").toPlainText().contains("Find what to cut"));
    }
};

KILN_TEST(KeepingWorkTest)
#include "keeping_work_test.moc"
