#include "support/capture.h"
#include "support/test_main.h"
#include "ui/support/layouts.h"
#include "window_driver.h"

#include <QLineEdit>
#include <QSettings>
#include <QTabWidget>

using namespace psokiln;
using namespace psokiln::test;

/// What comes back after a restart.
class RememberingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tabsDocksColumnsAndSearchesComeBack()
    {
        const Scratch scratch;
        const Path gone = scratch.write("gone.foz", Capture().addGraphics(0xa).bytes());
        WindowDriver user;
        for (const Path& path :
             {gone, sample("emberfall.psoa"), testData("v1/small.psoa"), testData("v1/small.graphicsstate")})
            user.open(path);
        user.window().documents().setCurrentIndex(2);
        user.chooseFromButton("columns", "topology");
        user.chooseFromButton("groupBy", "blend");
        user.type(user.find<QLineEdit>("Search"), "glow");
        user.showPage(PageId::causes);
        user.press(QKeySequence("Ctrl+9"));
        user.chooseMenu({"inspectorDock"});
        QVERIFY(user.window().close());
        std::filesystem::remove(gone);

        ui::MainWindow again;
        again.show();
        again.restoreTabs();
        QTRY_VERIFY(!again.tasks().isBusy());
        QCOMPARE(again.documents().count(), 3);
        QCOMPARE(again.documents().tabText(0), "emberfall.psoa");
        QCOMPARE(again.documents().currentIndex(), 1);
        ui::DocumentView& view = *again.currentView();
        const auto& list = *view.findChild<QAbstractItemView*>("Pipelines");
        QCOMPARE(WindowDriver::leaves(list), (QStringList{"Additive (2)", "panel/glow", "panel/glow/back"}));
        QCOMPARE(list.model()->headerData(3, Qt::Horizontal), "Topology");
        QVERIFY(view.findChild<QWidget*>("Causes")->isVisible());
        QVERIFY(view.findChild<QWidget*>("Log")->isVisible());
        QVERIFY(!view.isDockOpen(ui::DocumentView::DockId::inspector));
    }

    void aBakedCaptureOffersItsRecipe()
    {
        const Scratch scratch;
        scratch.write("game.foz", Capture().addGraphics(0xa).bytes());
        scratch.write("another.pso.json", R"({"version": 1, "output": "another.foz"})");
        const Path recipe =
            scratch.write("mine.pso.json", R"({"version": 1, "output": "game.foz", "import": ["game.foz"],
            "variants": [{"name": "glass", "base": "000000000000000a", "preset": "wireframe"}]})");
        QCOMPARE(cli({"bake", recipe}).errors, "");
        WindowDriver user;
        user.open(scratch / "game.foz");
        QVERIFY(user.message().startsWith("mine.pso.json bakes to this file"));
        WindowDriver::clickButton(user.window(), "offer");
        user.waitUntilIdle();
        QCOMPARE(namesOf(user.archive(), "glass"), QStringList{"glass"});
    }
};

KILN_TEST(RememberingTest)
#include "remembering_test.moc"
