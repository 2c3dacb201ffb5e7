#include "support/recordings.h"
#include "support/test_main.h"
#include "ui/widgets/frame_chart.h"
#include "window_driver.h"

#include <QJsonArray>
#include <QLineEdit>
#include <QSpinBox>
#include <QTabWidget>

using namespace psokiln;
using namespace psokiln::test;

class TimelineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRecordingOpensAtItsWorstHitch()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(testData("v1/recording.psoa")));
        QCOMPARE(user.window().currentView()->currentPage(), PageId::timeline);
        QVERIFY(user.text("Frames summary").contains("200 frames in 4.2 s, with 2 hitches"));
        QVERIFY(
            user.text("Frame verdict")
                .startsWith("Frame 50 took 116 ms. Making 2 pipelines in parallel took 90 ms, which explains 90 %"));
        auto& hitches = user.find<QAbstractItemView>("Hitches");
        auto& suspects = user.find<QAbstractItemView>("Pipelines in the frame");
        QCOMPARE(WindowDriver::leaves(hitches, 2), QStringList({"90 %", "No"}));
        QCOMPARE(WindowDriver::leaves(suspects, 1),
                 QStringList({"Made in 70 ms, first bound", "Made in 60 ms, first bound"}));

        user.click(suspects, suspects.model()->index(1, 0));
        QVERIFY(user.document().snapshot()->nameOf(user.document().selection().current()).startsWith("Glow"));
        user.click(hitches, hitches.model()->index(1, 0));
        QVERIFY(user.text("Frame verdict").contains("pipelines do not explain it"));
        QCOMPARE(suspects.model()->rowCount(), 0);
        user.click(hitches, hitches.model()->index(0, 0));
        QCOMPARE(user.document().selection().pipelines().size(), 2U);
        user.type(user.find<QLineEdit>("Search"), "material=Glow");
        auto& list = user.find<QAbstractItemView>("Pipelines");
        user.click(list, list.model()->index(0, 0)); // It is selected already, with one that is now hidden.
        QCOMPARE(user.document().selection().pipelines().size(), 1U);

        cli({"prune", testData("v1/small.psoa"), "--keep", "name=panel/glow", "-o", scratch / "shipped.psoa"});
        user.pickFile(scratch / "shipped.psoa");
        WindowDriver::clickButton(user.window(), "chooseShipped");
        QTRY_COMPARE(WindowDriver::leaves(suspects, 2),
                     QStringList({"Missing; a variant of panel/glow would cover it", "Shipped"}));
        user.find<QSpinBox>("Target frame rate").setValue(20);
        QCOMPARE(hitches.model()->rowCount(), 1);
        user.pickFile(scratch / "hitches.json");
        user.chooseMenu({"saveReport"});
        QTRY_VERIFY(FileStamp::of(scratch / "hitches.json"));
        QCOMPARE(jsonOf(scratch / "hitches.json")["hitches"].toArray().size(), 1);
        QCOMPARE(jsonOf(scratch / "hitches.json")["blamed"][0]["verdict"], "derivable");

        user.open(testData("v1/small.psoa"));
        QVERIFY(!user.find<QTabWidget>("Pages").isTabVisible(static_cast<int>(PageId::timeline)));
    }

    void theChartZoomsFromAnHourToAFrame()
    {
        constexpr std::uint32_t hour = 60 * 60 * 60;
        constexpr std::uint32_t late = 123'456;
        live::News run = madeUpRun();
        run.frames.resize(hour, 16'000);
        run.frames[late] = 80'000;
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.write("hour.psoa", encoded(recordingOf(run), ".psoa")));
        auto& chart = user.find<ui::FrameChart>("Frame times");
        QCOMPARE(chart.range(), std::pair(0U, hour));
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.pointOf(late) + QPoint(1, 0));
        QVERIFY(user.text("Frame verdict").startsWith("Frame 123,456 took 80 ms"));

        for (int step = 0; step < 20; ++step)
            QTest::keyClick(&chart, Qt::Key_Plus);
        QCOMPARE(chart.range().second - chart.range().first, 8U);
        QVERIFY(chart.range().first <= late && late < chart.range().second);
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.pointOf(late - 1));
        QVERIFY(user.text("Frame verdict").startsWith("Frame 123,455 took 16 ms"));
        QTest::keyClick(&chart, Qt::Key_Right);
        QVERIFY(user.text("Frame verdict").startsWith("Frame 123,456"));
        QTest::keyClick(&chart, Qt::Key_Home);
        QCOMPARE(chart.range(), std::pair(0U, hour));
    }
};

KILN_TEST(TimelineTest)
#include "timeline_test.moc"
