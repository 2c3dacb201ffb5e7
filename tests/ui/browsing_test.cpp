#include "support/generator.h"
#include "support/test_main.h"
#include "ui/widgets/canvas.h"
#include "window_driver.h"

#include <QApplication>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTabWidget>
#include <QTableView>

using namespace psokiln;
using namespace psokiln::test;

class BrowsingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theStartPageOffersTheSampleAndRecentFiles()
    {
        WindowDriver user;
        WindowDriver::clickButton(user.window(), "openSample");
        user.waitUntilIdle();
        QCOMPARE(user.text("Health"), "66 pipelines, ready to bake");

        user.press(QKeySequence("Ctrl+W"));
        auto& recent = user.find<QListWidget>("Recent files");
        QTest::mouseClick(recent.viewport(), Qt::LeftButton, {}, recent.visualItemRect(recent.item(0)).center());
        user.waitUntilIdle();
        QCOMPARE(user.document().title(), "emberfall.pso.json");
    }

    void aFileThatCannotBeOpenedGetsABanner()
    {
        WindowDriver user;
        const Scratch scratch;
        user.open(scratch.write("game.psoa", "version https://git-lfs.github.com/spec/v1\n"));
        QVERIFY(user.message().contains("git lfs pull"));
    }

    void theListSearchesGroupsAndSorts()
    {
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        auto& list = user.find<QTableView>("Pipelines");
        const QStringList all{"panel", "glow", "back", "two-sided", "count", "slow"};
        QCOMPARE(WindowDriver::leaves(list), all);
        QTest::keyClick(&list, Qt::Key_Left);
        QCOMPARE(WindowDriver::leaves(list), (QStringList{"panel", "count", "slow"}));
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {6, 8});
        QCOMPARE(WindowDriver::leaves(list), all);

        user.chooseFromButton("groupBy", "shader");
        QCOMPARE(list.model()->index(0, 0).data(), "flat.ps.spv (4)");
        user.type(user.find<QLineEdit>("Search"), "cull=none");
        QCOMPARE(list.model()->index(0, 0).data(), "flat.ps.spv (1)");
        QCOMPARE(list.model()->rowCount(), 2); // A group without a match has no heading.
        user.find<QLineEdit>("Search").clear();
        user.chooseFromButton("groupBy", "nothing");
        QTest::mouseClick(list.horizontalHeader()->viewport(), Qt::LeftButton, {}, {20, 8});
        QCOMPARE(WindowDriver::leaves(list).first(3), (QStringList{"count", "count/slow", "panel"}));

        user.type(user.find<QLineEdit>("Search"), "cull=none");
        QCOMPARE(WindowDriver::leaves(list), QStringList{"panel/two-sided"});
        user.type(user.find<QLineEdit>("Search"), "raster.cull=nome");
        QVERIFY(user.text("Search result").contains("\"none\""));
    }

    void linksLeadToComponentsAndTheirUsersAndBack()
    {
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.select("panel/glow");
        auto& inspector = user.find<QAbstractItemView>("Inspector");
        QCOMPARE(user.rowOf(inspector, "Blend", 1).data(), "shared by 2");
        user.click(inspector, user.rowOf(inspector, "Blend", 1));
        auto& users = user.find<QAbstractItemView>("Users");
        QVERIFY(users.isVisible());
        QCOMPARE(WindowDriver::leaves(users), (QStringList{"panel/glow", "panel/glow/back"}));

        user.click(users, user.rowOf(users, "panel/glow/back"));
        QCOMPARE(user.text("Inspected pipeline"), "panel/glow/back");
        user.press(QKeySequence::Back);
        QCOMPARE(user.text("Inspected pipeline"), "panel/glow");
    }

    void anyTwoPipelinesCompare()
    {
        WindowDriver user;
        user.open(sample("emberfall.psoa"));
        user.showPage(PageId::variant);
        auto& list = user.find<QAbstractItemView>("Pipelines");
        user.select("opaque/rock");
        user.click(list, user.rowOf(list, "opaque/roof"), Qt::ControlModifier);
        QVERIFY(user.text("Variant cost").contains("no new shader"));
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Comparison")), QStringList{"Cull"});
    }

    void aPickerListsEveryPipelineAndTakesAClickOrAWholeName()
    {
        WindowDriver user;
        user.open(sample("emberfall.psoa"));
        user.showPage(PageId::variant);
        user.select("opaque/rock");
        auto& picker = user.find<QComboBox>("Compare from");
        const QAbstractItemModel& fields = *user.find<QAbstractItemView>("Comparison").model();
        QTest::mouseClick(&picker, Qt::LeftButton, {}, {picker.width() - 8, picker.height() / 2});
        auto* all = qobject_cast<QAbstractItemView*>(QApplication::activePopupWidget());
        QVERIFY(all);
        QCOMPARE(all->model()->rowCount(), int(user.archive().size()));
        user.click(*all, user.rowOf(*all, "opaque/prop"));
        QCOMPARE(fields.headerData(1, Qt::Horizontal), "opaque/prop");

        user.type(picker, "Opaque/Roof");
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        QCOMPARE(fields.headerData(1, Qt::Horizontal), "opaque/roof");
        QVERIFY(!QApplication::activePopupWidget());
        QTest::keyClick(&picker, Qt::Key_Down);
        QCOMPARE(QApplication::activePopupWidget(), all);
    }

    void everyPageWorksOnEveryRealFile()
    {
        REQUIRE_CORPUS();
        WindowDriver user;
        for (const auto* file : {"d3d/sdl.pso.json", "unity/hdrp-d3d12.graphicsstate", "sodb/sdl-from-schema.sodb",
                                 "foz/zink-glmark2.foz", "unreal/ActionRoguelike_PCD3D_SM6.rec.upipelinecache",
                                 "foz/damaged/qtquick3d-zeroed-page.foz", "foz/damaged/qtquick3d-crlf.foz"}) {
            user.open(corpus(file));
            QCOMPARE(user.document().paths().front(), corpus(file));
            const int timeline = static_cast<int>(PageId::timeline); // The last, and only for recordings.
            QVERIFY(!user.find<QTabWidget>("Pages").isTabVisible(timeline));
            for (int page = 0; page < timeline; ++page) {
                user.showPage(static_cast<PageId>(page));
                QTest::keyClick(&user.find<QAbstractItemView>("Pipelines"), Qt::Key_Down);
                user.window().repaint();
                QVERIFY2(user.window().width() <= 1280 && user.window().height() <= 720, file);
            }
        }
    }

    void aLongTableSortsByTheLastClick_data()
    {
        QTest::addColumn<int>("count");
        QTest::newRow("at once") << 400;
        QTest::newRow("on another thread") << 24'000;
    }

    void aLongTableSortsByTheLastClick()
    {
        QFETCH(const int, count);
        WindowDriver user;
        const Scratch scratch;
        user.open(scratch.write("long.psoa", encoded(generateArchive(count), ".psoa")));
        user.showPage(PageId::integrity);
        user.find<QTabWidget>("Integrity details").setCurrentIndex(3);
        auto& table = user.find<QTableView>("Pipeline CRCs");
        for (const int column : {2, 0, 0}) {
            const QHeaderView& header = *table.horizontalHeader();
            QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(column) + 20, 8});
        }
        QStringList names = namesOf(user.archive());
        std::ranges::sort(names, std::greater());
        QTRY_COMPARE(table.model()->index(0, 0).data().toString(), names.front());
        QCOMPARE(WindowDriver::leaves(table), names);
    }

    void markupInANameStaysText()
    {
        WindowDriver user;
        const Scratch scratch;
        Archive archive = openFile(testData("v1/small.psoa"));
        archive.rename(0, "<b>R&D</b>");
        user.open(scratch.write("odd.psoa", encoded(archive, ".psoa")));
        QCOMPARE(user.find<QLabel>("Inspected pipeline").textFormat(), Qt::PlainText);
        user.select("panel/glow");
        QVERIFY(user.text("Base link").contains("&lt;b&gt;R&amp;D"));
    }
};

KILN_TEST(BrowsingTest)
#include "browsing_test.moc"
