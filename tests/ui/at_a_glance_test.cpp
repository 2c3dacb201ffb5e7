#include "support/capture.h"
#include "support/test_main.h"
#include "ui/document/view_settings.h"
#include "ui/support/theme.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/cell.h"
#include "window_driver.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QLineEdit>
#include <QSettings>
#include <QSlider>
#include <QTabWidget>
#include <QTest>
#include <QToolButton>

using namespace psokiln;
using namespace psokiln::test;

/// The three sights, and the comforts around them.
class AtAGlanceTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");

    static bool isBold(const QModelIndex& cell) { return cell.data(Qt::FontRole).value<QFont>().bold(); }

    static QRectF areaOf(ui::Canvas& canvas, const QString& toolTipStart)
    {
        canvas.repaint();
        const auto* found =
            findIf(canvas.areas(), [&](const auto& it) { return it.toolTip().startsWith(toolTipStart); });
        return found ? found->rect : QRectF();
    }

private Q_SLOTS:
    void initTestCase() { qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*"); }

    void theGalleryDrawsEachMaterialAndFollowsAnEdit()
    {
        WindowDriver user;
        user.open(m_small);
        auto& gallery = user.find<QAbstractItemView>("Gallery");
        QCOMPARE(WindowDriver::leaves(gallery), QStringList{"panel"});
        const auto picture = [&] {
            return user.document().thumbnails().pictureOf(user.archive().find("panel")).toImage();
        };
        QTRY_VERIFY_WITH_TIMEOUT(!picture().isNull(), 30'000);
        const QImage before = picture();

        user.select("count");
        user.click(gallery, gallery.model()->index(0, 0));
        QCOMPARE(user.text("Inspected pipeline"), "panel");
        gallery.findChild<QAction*>("copyPicture")->trigger();
        QCOMPARE(QApplication::clipboard()->image(), before);
        user.chooseValue("raster.fill", "Wireframe");
        QTRY_VERIFY_WITH_TIMEOUT(picture() != before, 30'000);
    }

    void theListShowsPicturesWhenAsked()
    {
        WindowDriver user;
        user.open(m_small);
        auto& list = user.find<QAbstractItemView>("Pipelines");
        const auto hasPicture = [&] { return user.rowOf(list, "glow").data(Qt::DecorationRole).isValid(); };
        QVERIFY(!hasPicture());
        WindowDriver::clickButton(user.window(), "pictures");
        QVERIFY(hasPicture());
        QVERIFY(list.visualRect(user.rowOf(list, "glow")).height() > list.iconSize().height());
    }

    void aDifferenceIsEditedAndResetInPlace()
    {
        WindowDriver user;
        user.open(m_small);
        user.select("panel/two-sided");
        user.showPage(PageId::variant);
        auto& family = user.find<QAbstractItemView>("Family");
        QCOMPARE(WindowDriver::leaves(family), (QStringList{"panel", "glow", "back", "two-sided"}));
        QVERIFY(user.text("Variant cost").contains("no new shader"));

        auto& diff = user.find<QAbstractItemView>("Comparison");
        QVERIFY(isBold(user.rowOf(diff, "Cull", 2)));
        user.click(diff, user.rowOf(diff, "Cull", 2));
        auto* choices = QApplication::activePopupWidget()->findChild<QAbstractItemView*>();
        user.click(*choices, user.rowOf(*choices, "Front"));
        QCOMPARE(namesOf(user.archive(), "raster.cull=front").count("panel/two-sided"), 1);
        user.click(diff, user.rowOf(diff, "Cull", 3));
        QCOMPARE(user.rowOf(diff, "Cull", 2).data(), "Back"); // The row stays where it was.
        QVERIFY(!isBold(user.rowOf(diff, "Cull", 2)));

        user.click(family, user.rowOf(family, "glow"));
        QCOMPARE(user.text("Inspected pipeline"), "panel/glow");
        user.click(diff, user.rowOf(diff, "Blending", 2));
        QVERIFY(!namesOf(user.archive(), "blend.rt0.enable=true").contains("panel/glow"));
    }

    void boldMeansThatAValueDiffersFromTheBase()
    {
        WindowDriver user;
        user.open(sample("emberfall.pso.json"));
        user.select("opaque/rock/decal");
        const Archive& archive = user.archive();
        const PipelineState own = archive.state(pipelineOf(archive, "opaque/rock/decal"));
        const PipelineState base = archive.state(pipelineOf(archive, "opaque/rock"));
        for (const char* path :
             {"raster.bias_enable", "raster.depth_bias", "blend.rt0.op", "blend.rt0.src", "raster.cull"})
            QVERIFY2(isBold(user.fieldCell(path)) == (own.get(path) != base.get(path)), path);
        QVERIFY(isBold(user.fieldCell("raster.bias_enable")));
        QVERIFY(!isBold(user.rowOf(user.find<QAbstractItemView>("Inspector"), "Blend")));
    }

    void aBlockIsAsWideAsItsUsersAndLightsUpForTheSelection()
    {
        WindowDriver user;
        user.open(m_small);
        user.select("panel");
        user.showPage(PageId::sharing);
        auto& chart = static_cast<ui::Canvas&>(user.find<QWidget>("Sharing chart"));
        const QRectF back = areaOf(chart, "Rasterizer: Cull back\n");
        const QRectF none = areaOf(chart, "Rasterizer: Cull none");
        QCOMPARE(areaOf(chart, "Blend: Opaque").width() / none.width(), 2.0);

        const auto isLit = [&](const QRectF& block) {
            return chart.grab().toImage().pixelColor(int(block.left()) + 4, int(block.center().y())) ==
                   ui::colors::selected;
        };
        QVERIFY(isLit(back));
        QVERIFY(!isLit(none));
        QTest::mouseClick(&chart, Qt::LeftButton, {}, none.center().toPoint());
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Users")), QStringList{"panel/two-sided"});
        QVERIFY(isLit(none));
        QVERIFY(!isLit(back));
    }

    void foldingACaptureKeepsItsNames()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.write(
            "game.foz",
            Capture().addCreatable(0xa).addCreatable(0xb, R"({"rasterizationState": {"cullMode": 1}})").bytes()));
        const auto names = [&] {
            return QStringList{user.document().snapshot()->nameOf(0), user.document().snapshot()->nameOf(1)};
        };
        const QStringList before = names();
        user.chooseMenu({"fold"});
        QVERIFY(user.archive()[1].isVariant());
        QCOMPARE(names(), before);
    }

    void aBannerMovesNothing()
    {
        WindowDriver user;
        user.open(m_small);
        const auto& pages = user.find<QWidget>("Pages");
        const auto place = [&] { return QRect(pages.mapToGlobal(QPoint()), pages.size()); };
        const QRect before = place();
        user.select("count/slow");
        user.chooseMenu({"delete"});
        QVERIFY(user.message().startsWith("Deleted"));
        QApplication::processEvents();
        QCOMPARE(place(), before);
    }

    void downLeavesTheSearchBox()
    {
        WindowDriver user;
        user.open(m_small);
        auto& search = user.find<QLineEdit>("Search");
        user.type(search, "sided ");
        if (QWidget* offers = QApplication::activePopupWidget())
            QTest::keyClick(offers, Qt::Key_Escape);
        QTest::keyClick(&search, Qt::Key_Down);
        QCOMPARE(user.window().focusWidget(), &user.find<QAbstractItemView>("Pipelines"));
        QCOMPARE(user.text("Inspected pipeline"), "panel/two-sided");
    }

    void aFloatingDockGoesAndComesWithItsTab()
    {
        WindowDriver user;
        user.open(m_small);
        auto& dock = user.find<QDockWidget>("dock1");
        QTest::mouseClick(dock.findChild<QAbstractButton*>("qt_dockwidget_floatbutton"), Qt::LeftButton);
        QVERIFY(dock.isFloating());
        user.open(testData("v1/small.foz"));
        QVERIFY(!dock.isVisible());
        user.window().documents().setCurrentIndex(0);
        QVERIFY(dock.isVisible());
    }

    void theWindowAndTheMatrixFitHalfOf1080p()
    {
        constexpr QSize room(960, 500);
        WindowDriver user;
        user.open(m_small);
        QCOMPARE(user.window().minimumSizeHint().expandedTo(room), room);
        QSize least;
        user.onDialog([&](QWidget& dialog) {
            least = dialog.minimumSizeHint();
            dialog.close();
        });
        user.chooseMenu({"matrix"});
        QCOMPARE(least.expandedTo(room), room);
    }

    void aPageNumberFromTheSettingsKeepsItsMeaning()
    {
        WindowDriver user;
        ui::saveViewOf(m_small, {{"page", 1}});
        user.open(m_small);
        QCOMPARE(user.find<QTabWidget>("Pages").currentIndex(), static_cast<int>(PageId::causes));
    }

    void theEditorGetsTheFileAndTheLine()
    {
        if (!hasPython())
            QSKIP("This needs Python, to stand in for an editor.");
        const Scratch scratch;
        const Path script = scratch.write(
            "editor.py",
            "import sys\nopen(sys.argv[0] + '.txt', 'w', encoding='utf-8').write('|'.join(sys.argv[1:]))\n");
        WindowDriver user;
        QSettings().setValue("editor", QString(R"(python3 "%1" {file} {line})").arg(pathText(script)));
        user.open(sample("emberfall.pso.json"));
        user.showPage(PageId::shader);
        WindowDriver::clickButton(user.window(), "openInEditor");

        const QString source = QString::fromUtf8(QByteArrayView(contentOf(sample("shaders/surface.hlsl"))));
        const qsizetype line = source.left(source.indexOf("float4 standard(")).count('\n') + 1;
        QTRY_VERIFY(FileStamp::of(scratch / "editor.py.txt").value_or(FileStamp()).size > 0);
        QVERIFY(QString::fromUtf8(QByteArrayView(contentOf(scratch / "editor.py.txt")))
                    .endsWith(QString("surface.hlsl|%1").arg(line)));
    }

    void aMaterialShowsItsTexturesAndPlacesItsSliders()
    {
        WindowDriver user;
        user.open(sample("emberfall.pso.json"));
        user.window().currentView()->showMaterial();
        QTRY_VERIFY_WITH_TIMEOUT(user.window().findChild<QSlider*>("roughness slider"), 30'000);
        const auto& roughness = user.find<QSlider>("roughness slider");
        QCOMPARE(double(roughness.value()) / roughness.maximum(), 0.9);
        const QImage rock = user.find<QToolButton>("baseMap colour").icon().pixmap(32).toImage();
        QVERIFY(rock.pixel(3, 3) != rock.pixel(20, 17));
        QCOMPARE(user.find<QWidget>("tint R").mapToGlobal(QPoint()).y(),
                 user.find<QWidget>("tint A").mapToGlobal(QPoint()).y());
    }
};

KILN_TEST(AtAGlanceTest)
#include "at_a_glance_test.moc"
