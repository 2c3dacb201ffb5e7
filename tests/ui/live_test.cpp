#include "support/game.h"
#include "support/test_main.h"
#include "ui/widgets/banner.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QAction>
#include <QLineEdit>

using namespace psokiln;
using namespace psokiln::test;

/// The window, with a game beside it.
class LiveTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    /// With no program, it waits for a launcher's.
    static void record(WindowDriver& user, const Path& output, const QString& program = {},
                       const QString& arguments = {})
    {
        user.onDialog([&](QWidget& dialog) {
            dialog.findChild<QAbstractButton*>(program.isEmpty() ? "usesLauncher" : "startsIt")->click();
            user.find<QLineEdit>("Program", &dialog).setText(program);
            user.find<QLineEdit>("Arguments", &dialog).setText(arguments);
            user.find<QLineEdit>("Record to", &dialog).setText(pathText(output));
            WindowDriver::clickButton(dialog, "accept");
        });
        user.chooseMenu({"recordProgram"});
    }

    static bool isLive(WindowDriver& user)
    {
        return user.window().currentView() && user.window().currentView()->isLive();
    }
    static QString currentName(WindowDriver& user)
    {
        return user.document().snapshot()->nameOf(user.document().selection().current()).section(' ', 0, 0);
    }
    static void stepTo(WindowDriver& user, const char* name)
    {
        for (int step = 0; step < 5 && currentName(user) != name; ++step)
            WindowDriver::clickButton(user.window(), "nextPipeline");
    }

private Q_SLOTS:
    void initTestCase()
    {
        prepareForGames(m_scratch);
        qputenv("ASAN_OPTIONS", "detect_leaks=0"); // For the games.
    }

    void anArtistFindsTheGlassEditsItAndGivesThatToTheNextRun()
    {
        const QByteArray culled = Game::pictureOf("cull");
        const Path output = m_scratch / "run.psoa";
        WindowDriver user;
        record(user, output);
        QVERIFY(user.window().banner().text().startsWith("Waiting for a launcher"));
        auto game = std::make_unique<Game>("dynamic");
        const QByteArray plain = game->draw().picture;
        QTRY_VERIFY(isLive(user));
        QTRY_COMPARE(namesOf(user.archive(), "drawn=now").size(), 3);
        QVERIFY(!user.find<QAction>("rebake").isEnabled());

        WindowDriver::clickButton(user.window(), "drawnNow");
        QCOMPARE(user.text("Search result").section(';', 0, 0), "3 of 4 pipelines");
        QSet<QString> visited;
        for (int step = 0; step < 3; ++step) {
            const QString before = currentName(user);
            user.press(Qt::Key_F8);
            QTRY_VERIFY(currentName(user) != before);
            visited.insert(currentName(user));
        }
        QCOMPARE(visited, QSet<QString>({"Rock", "Glass", "Leaves"}));
        stepTo(user, "Glass");
        WindowDriver::clickButton(user.window(), "highlight");
        QTRY_VERIFY(game->draw().magentaPixels > 0);

        user.chooseValue("raster.cull", "Front"); // The game sets that at draw time. The highlight makes way.
        QTRY_COMPARE(game->draw().picture, culled);
        game->draw("more");
        QTRY_COMPARE(user.archive().size(), 5U);
        QCOMPARE(currentName(user), "Glass");
        user.press(QKeySequence::Undo);
        QTRY_COMPARE(game->draw().picture, plain);
        QVERIFY(!user.document().hasEditsInNoFile());
        user.press(QKeySequence("Ctrl+Y"));
        QTRY_COMPARE(game->draw().picture, culled);
        user.pickFile(m_scratch / "run.pso.json");
        user.press(QKeySequence::Save);
        QCOMPARE(user.document().undoStack().count(), 1);
        QCOMPARE(user.document().recipe().edits.size(), 1U);

        WindowDriver::clickButton(user.window(), "stopRecording");
        QTRY_VERIFY(!isLive(user));
        QTRY_COMPARE(game->draw().picture, plain);
        QCOMPARE(user.archive().files.size(), 1U);
        QVERIFY(user.document().workingCopy().changedInputs().files.empty());
        QCOMPARE(namesOf(openProject(m_scratch / "run.pso.json").archive(), "material=Glass raster.cull=front").size(),
                 1);

        record(user, m_scratch / "second.psoa");
        game = std::make_unique<Game>("dynamic once");
        QCOMPARE(game->draw().picture, culled);
        QTRY_VERIFY(isLive(user));
        QTRY_COMPARE(namesOf(user.archive(), "material=Glass raster.cull=front").size(), 1);
        stepTo(user, "Rock");
        WindowDriver::clickButton(user.window(), "hideSelection");
        QTRY_VERIFY((game->draw(), user.text("Live note").contains("recorded its commands once")));
        user.press(QKeySequence::Undo); // The earlier edit is now this document's, like any other.
        QVERIFY(user.document().recipe().edits.empty());
        stepTo(user, "Glass");
        QTRY_VERIFY((game->draw(), user.text("Live note").contains("recorded its commands once")));
        user.chooseMenu({"close"});
        QCOMPARE(game->draw().picture, culled);
        QCOMPARE(game->end(), 0);
        QTRY_COMPARE(openFile(m_scratch / "second.psoa").size(), 4U);
    }

    void aProgramThatEndsLeavesAnOrdinaryDocumentOrTheReason()
    {
        WindowDriver user;
        record(user, m_scratch / "none.psoa", "true");
        QTRY_VERIFY(user.window().banner().text().contains("true ran, but made no Vulkan device"));
        record(user, m_scratch / "none.psoa", "no-such-game");
        QVERIFY(user.window().banner().text().contains("could not be started"));
        QVERIFY(!FileStamp::of(m_scratch / "none.psoa"));

        record(user, m_scratch / "brief.psoa", '"' + pathText(program("test-game")) + '"', "briefly libraries");
        QTRY_VERIFY_WITH_TIMEOUT(user.window().currentView() && !isLive(user), 30'000);
        QCOMPARE(namesOf(user.archive(), "bind_count=3").size(), 3);
        QVERIFY(!user.document().needsRebake());
    }
};

KILN_TEST(LiveTest)
#include "live_test.moc"
