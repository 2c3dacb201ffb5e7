#include "support/capture.h"
#include "support/test_main.h"
#include "ui/pages/preview/picture_grid.h"
#include "ui/widgets/banner.h"
#include "window_driver.h"

#include <QComboBox>

using namespace psokiln;
using namespace psokiln::test;

/// The preview, and validation as the user edits.
class CheckingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void thePreviewFollowsEditsAndOrbits()
    {
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.select("panel/glow");
        user.showPage(PageId::variant);
        auto& pictures = user.find<ui::PictureGrid>("Preview");
        QTRY_COMPARE_WITH_TIMEOUT(pictures.images().size(), 3, 15'000);
        QVERIFY(user.text("Preview notes").startsWith("Drawn with the pipeline's own"));

        QTest::keyClicks(&user.find<QComboBox>("Scene"), "T");
        QTRY_VERIFY(user.text("Preview notes").startsWith("Drawn as a built-in scene (translucent shapes)"));
        const QImage before = pictures.images()[1];
        user.chooseValue("blend.rt0.dst", "Zero");
        QTRY_VERIFY(pictures.images()[1] != before);
        const QImage base = pictures.images()[0];
        QTest::keyClick(&pictures, Qt::Key_Left);
        QTRY_VERIFY(pictures.images()[0] != base);

        WindowDriver::clickButton(user.window(), "wholeFamily");
        QTRY_COMPARE(pictures.images().size(), 4);
        user.select("count");
        QVERIFY(pictures.message().contains("not a graphics pipeline"));
    }

    void oneCauseIsOneRowAndOneFix()
    {
        const Scratch scratch;
        Capture capture = Capture().addApplication(1, R"({"applicationName": "<b>game"})", {});
        for (foz::Key key = 0xa; key <= 0xc; ++key)
            capture.addGraphics(key, R"({"subpass": 1, "depthStencilState": {"depthWriteEnable": 1}})");
        scratch.write("game.foz", capture.bytes());
        WindowDriver user;
        user.open(scratch.folder());
        QTRY_VERIFY(user.text("Contents").startsWith("Recorded from <b>game."));
        user.press(QKeySequence("Ctrl+8"));
        auto& table = user.find<QAbstractItemView>("Problems");
        const QString message = "The pipeline writes depth, but its pass has the depth target read-only.";
        QTRY_COMPARE(WindowDriver::leaves(table, 2).count(message), 1);
        user.click(table, table.model()->index(WindowDriver::leaves(table, 2).indexOf(message), 2));
        auto& affected = user.find<QAbstractItemView>("Affected pipelines");
        user.click(affected, affected.model()->index(2, 0));
        QCOMPARE(user.document().currentPipeline()->name, "000000000000000c");
        WindowDriver::clickButton(user.window(), "fix");
        QTRY_COMPARE(namesOf(user.archive(), "depth.write=false").size(), 3);
    }

    void anErrorMarksItsFieldBlocksTheBakeAndIsFixed()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.write("game.psoa", encoded(openFile(writeDirect3dGame(scratch.folder())), ".psoa")));
        user.select("colors/line");
        user.press(QKeySequence::New);
        user.chooseValue("blend.rt0.src_alpha", "Destination colour");
        QVERIFY(user.fieldCell("blend.rt0.src_alpha", 0).data(Qt::ToolTipRole).toString().contains("Error"));
        QVERIFY(static_cast<ui::Banner&>(user.find<QFrame>("Problem"))
                    .text()
                    .startsWith("Alpha cannot be multiplied by a colour"));

        user.press(QKeySequence("Ctrl+B"));
        QVERIFY(user.message().startsWith("Nothing was baked"));
        QTRY_VERIFY(user.text("Problem count").startsWith("1 error"));
        WindowDriver::clickButton(user.window(), "fixAll");
        QTRY_VERIFY(user.text("Problem count").startsWith("0 errors"));
        user.press(QKeySequence("Ctrl+B"));
        QCOMPARE(namesOf(openFile(scratch / "game.psoa"), "blend.rt0.src_alpha=dest_alpha").size(), 1);
    }
};

KILN_TEST(CheckingTest)
#include "checking_test.moc"
