#include "integrity/explain.h"
#include "support/test_main.h"
#include "ui/pages/integrity/hex_view.h"
#include "ui/widgets/canvas.h"
#include "window_driver.h"

#include <QJsonArray>

using namespace psokiln;
using namespace psokiln::test;

class IntegrityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFlippedByteIsShownAndRepaired()
    {
        REQUIRE_CORPUS();
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(corpus("foz/damaged/qtquick3d-flipped.foz")));
        QVERIFY(user.message().startsWith("105 of 106 pipelines are usable"));
        QCOMPARE(user.rowOf(user.find<QAbstractItemView>("Pipelines"), "435f6037afe129bd", 1).data(), "Damaged");

        WindowDriver::clickButton(user.window(), "offer");
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Findings")), QStringList{"One damaged byte"});
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Affected")), QStringList{"435f6037afe129bd"});
        const std::uint64_t shown = static_cast<ui::HexView&>(user.find<QWidget>("Bytes")).firstVisibleOffset();
        QVERIFY(shown <= 154492);
        QVERIFY(shown > 154492 - 64);

        user.answer("writeRepairedCopy");
        user.pickFile(scratch / "fixed.foz");
        WindowDriver::clickButton(user.window(), "repair");
        user.waitUntilIdle();
        QCOMPARE(user.document().title(), "fixed.foz");
        QVERIFY(contentOf(scratch / "fixed.foz") == contentOf(corpus("foz/qtquick3d.foz")));
    }

    void theDamagedSampleIsRepairedFromItsRecipe()
    {
        const Scratch scratch;
        WindowDriver user;
        WindowDriver::clickButton(user.window(), "openDamagedSample");
        user.waitUntilIdle();
        user.showPage(PageId::integrity);
        user.pickFile(scratch / "report.json");
        user.chooseMenu({"saveReport"});
        user.waitForPanes();
        QCOMPARE(jsonOf(scratch / "report.json")["findings"].toArray().size(), 2);

        user.answer("useAGoodCopy");
        user.pickFile(sample("emberfall.pso.json"));
        user.answer("writeRepairedCopy");
        user.pickFile(scratch / "fixed.psoa");
        user.chooseMenu({"repair"});
        QVERIFY(contentOf(scratch / "fixed.psoa") == contentOf(sample("emberfall.psoa")));
    }

    void aRebakeOffersToLeaveOutWhatIsDamaged()
    {
        const Scratch scratch;
        WindowDriver user;
        user.chooseMenu({"openDamagedSample"});
        const auto usable = namesOf(user.archive(), "status=good");
        user.answer("leaveOut");
        user.pickFile(scratch / "rest.psoa");
        user.press(QKeySequence("Ctrl+B"));
        QCOMPARE(namesOf(openFile(scratch / "rest.psoa")), usable);
    }

    void showingWhatIsWrongNamesTheShaderAndSelectsAVictim()
    {
        WindowDriver user;
        user.chooseMenu({"openDamagedSample"});
        QVERIFY2(user.message().contains("shader surface.hlsl:glass"), qPrintable(user.message()));
        WindowDriver::clickButton(user.window(), "offer");
        QCOMPARE(user.text("Inspected pipeline"), "glass/window");

        user.pickFile(user.document().paths().front().parent_path() / "lava-stale.psodump");
        QString title;
        user.onDialog([&](QWidget& dialog) {
            title = dialog.windowTitle();
            WindowDriver::clickButton(dialog, "close");
        });
        user.chooseMenu({"explain"});
        QTRY_COMPARE(title, "What the engine passed for opaque/lava");
    }

    void aRecipeShowsItsRealOutput()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("v1"));
        Recipe recipe = must(readRecipeFile(scratch / "small.pso.json"));
        recipe.output = "out.psoa";
        WindowDriver user;
        user.open(scratch.write("small.pso.json", formatRecipe(recipe)));
        user.showPage(PageId::integrity);
        QVERIFY(user.text("Integrity verdict").startsWith("There is no file to check yet"));

        user.press(QKeySequence("Ctrl+B"));
        QTRY_COMPARE(user.text("Integrity verdict"), "Every CRC in out.psoa matches");
        const auto& components = user.find<QAbstractItemView>("Component CRCs");
        QCOMPARE(WindowDriver::leaves(components, 1).count("Good"), components.model()->rowCount());
        user.press(QKeySequence::New);
        QTRY_COMPARE(user.text("Integrity verdict"), "Every CRC in out.psoa matches, but it needs a rebake");

        const Archive baked = openFile(scratch / "out.psoa");
        Blob bytes = contentOf(scratch / "out.psoa");
        bytes[baked.components[pipelineOf(baked, "count").components[Slot::cs]].place->offset + 9] ^= 1;
        scratch.write("out.psoa", bytes);
        QTRY_COMPARE(user.text("Integrity verdict"), "1 error found");
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Affected")), (QStringList{"count", "count/slow"}));
    }

    void clickingTheMapNamesTheBytes()
    {
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.showPage(PageId::integrity);
        auto& map = static_cast<ui::Canvas&>(user.find<QWidget>("File map"));
        map.repaint();
        const auto shader = std::ranges::find_if(map.areas(), [](const auto& area) {
            return area.toolTip().contains("count.cs.spv") && area.rect.width() > 20;
        });
        QTest::mouseClick(&map, Qt::LeftButton, {}, shader->rect.center().toPoint());
        QVERIFY(user.text("Bytes title").contains("count.cs.spv"));
    }

    void theHexViewReachesPastFourGibibytes()
    {
        const Scratch scratch;
        constexpr std::uint64_t size = 40ULL << 30;
        std::filesystem::resize_file(scratch.write("sparse", "x"), size);
        ui::HexView view;
        view.show();
        view.setBytes(must(readFile(scratch / "sparse", Access::map)), {}, {});
        view.reveal({size / 2, 1});
        view.repaint();
        QVERIFY(size / 2 - view.firstVisibleOffset() < 256);
    }

    void explainsAnEnginesBlobs()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.pickFile(scratch.folder());
        user.chooseMenu({"extract"});
        std::filesystem::rename(scratch / "ps.bin", scratch / "gs.bin");

        user.pickFile(scratch / "vs.bin");
        QString diagnosis;
        user.onDialog([&](QWidget& dialog) {
            diagnosis = user.text("Diagnosis", &dialog);
            WindowDriver::clickButton(dialog, "close");
        });
        user.chooseMenu({"explain"});
        QVERIFY2(diagnosis.startsWith("The blob for ps is sound, but was passed as gs."), qPrintable(diagnosis));
    }
};

KILN_TEST(IntegrityTest)
#include "integrity_test.moc"
