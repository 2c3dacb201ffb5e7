#include "recipe/derive.h"
#include "support/test_main.h"
#include "support/unreal_files.h"
#include "window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QTabBar>

using namespace psokiln;
using namespace psokiln::test;

/// The window with more than one archive, or more than one version of it.
class BuildsTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");
    const Blob m_later = encoded(
        must(deriveVariants(openProject(m_small), {.base = "panel", .presets = {"wireframe"}})).project.archive(),
        ".psoa");

private Q_SLOTS:
    void oneClickCoversAMiss()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(m_small);
        user.pickFile(scratch.write("capture.psoa", m_later));
        user.chooseMenu({"compareArchive"});
        QTRY_VERIFY(user.text("Builds summary").startsWith("0 added, 1 removed, 0 changed"));
        user.find<QTabBar>("Comparisons").setCurrentIndex(3);
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Causes of misses")), QStringList{"Fill"});
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Nearest")).front(), "panel");
        WindowDriver::clickButton(user.window(), "addVariant");
        QTRY_COMPARE(user.text("Builds summary"), "Of 7 pipelines: 7 covered, 0 derivable, 0 need a compile.");
    }

    void mergesAndPrunesIntoNewFiles()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(m_small);
        user.pickFile(scratch.write("later.psoa", m_later));
        user.answer("write");
        user.pickFile(scratch / "merged.psoa");
        user.chooseMenu({"merge"});
        QCOMPARE(user.document().title(), "merged.psoa");
        QCOMPARE(user.archive().size(), 7U);

        user.type(user.find<QLineEdit>("Search"), "wireframe");
        user.answer("ok");
        user.answer("write");
        user.pickFile(scratch / "pruned.psoa");
        user.chooseMenu({"prune"});
        QCOMPARE(namesOf(user.archive()), (QStringList{"panel", "panel/wireframe"}));
    }

    void aChangedFileReloadsOrAsks()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(m_small));
        user.select("count");
        scratch.write("small.psoa", m_later);
        QTRY_COMPARE(user.archive().size(), 7U);
        QCOMPARE(user.text("Inspected pipeline"), "count");

        user.press(QKeySequence::New);
        scratch.copy(m_small);
        QTRY_VERIFY(user.message().contains("still shows"));
        QCOMPARE(user.archive().size(), 8U);
        WindowDriver::clickButton(user.window(), "offer");
        user.waitUntilIdle();
        QCOMPARE(namesOf(user.archive(), "variant") + namesOf(user.archive(), "wireframe"),
                 QStringList{"count/variant"});
    }

    void buildsAreGroupedAndSwap()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(m_small);
        user.pickFile(scratch.write("later.psoa", m_later));
        user.chooseMenu({"compareArchive"});
        const auto& changes = user.find<QAbstractItemView>("Changes");
        QTRY_COMPARE(WindowDriver::leaves(changes), QStringList{"Removed"});
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Changed groups")), QStringList{"flat.ps.spv"});
        WindowDriver::clickButton(user.window(), "swapBuilds");
        QTRY_COMPARE(WindowDriver::leaves(changes), QStringList{"Added"});
        QCOMPARE(user.text("Compared builds"), "From small.psoa to later.psoa");
    }

    void aPastedOrDroppedLogNamesItsMisses()
    {
        const Scratch scratch;
        const UnrealGame game;
        WindowDriver user;
        user.open(game.writeInto(scratch));
        const auto& misses = user.find<QAbstractItemView>("Logged misses");
        const std::string line = "LogRHI: Display: Encountered a new graphics PSO: ";
        QApplication::clipboard()->setText(QString::fromStdString(line + game.moss));
        user.press(QKeySequence::Paste);
        QTRY_COMPARE(WindowDriver::leaves(misses, 1), QStringList{"M_Moss"});
        QVERIFY(misses.isVisible());

        user.open(scratch.write("Game.log", line + game.twoSidedRock));
        QTRY_COMPARE(WindowDriver::leaves(misses, 1), QStringList{"M_Rock"});
        UnrealCache bundle;
        bundle.addGraphics(1, 2);
        user.pickFile(scratch.write("bundle/Game.stable.upipelinecache", bundle.bytes()));
        WindowDriver::clickButton(user.window(), "chooseBundle");
        QTRY_COMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Fields against the bundle"), 1),
                     QStringList{"Back"});
    }

    void aUnityFileShowsWhatMultipliesItsCount()
    {
        REQUIRE_CORPUS();
        WindowDriver user;
        user.open(corpus("unity/urp-metal.graphicsstate"));
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Unused")).size(), 55);
        auto& keywords = user.find<QAbstractItemView>("Keyword");
        user.click(keywords, keywords.model()->index(0, 0));
        user.press(QKeySequence("Ctrl+Shift+A"));
        QCOMPARE(QString::number(user.document().selection().pipelines().size()), keywords.model()->index(0, 2).data());
    }
};

KILN_TEST(BuildsTest)
#include "builds_test.moc"
