#include "support/capture.h"
#include "support/test_main.h"
#include "window_driver.h"

#include <QAction>
#include <QApplication>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>

using namespace psokiln;
using namespace psokiln::test;

/// Editing a whole selection.
class InspectorTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void anEditReachesTheWholeSelectionInOneStep()
    {
        WindowDriver user;
        user.open(m_small);
        auto& inspector = user.find<QAbstractItemView>("Inspector");
        user.select("panel/glow");
        user.select("panel/two-sided", Qt::ControlModifier);
        user.click(inspector, user.fieldCell("blend.alpha_to_coverage"));
        QCOMPARE(namesOf(user.archive(), "alpha_to_coverage=true"),
                 (QStringList{"panel/glow", "panel/glow/back", "panel/two-sided"}));
        QCOMPARE(user.document().undoStack().count(), 1);
        QCOMPARE(user.document().selection().pipelines().size(), 2U);

        QCOMPARE(user.fieldCell("raster.cull").data(), "Mixed");
        QCOMPARE(user.fieldCell("blend.rt0.enable").data(Qt::CheckStateRole), Qt::PartiallyChecked);
        user.chooseValue("raster.cull", "Back"); // Which the first has already.
        QCOMPARE(valueOf(user.archive(), "panel/two-sided", "raster.cull"), "back");
        user.click(inspector, user.fieldCell("blend.alpha_to_coverage", 2));
        QCOMPARE(namesOf(user.archive(), "alpha_to_coverage=true"), QStringList());
    }

    void overridesOnlyLeavesOutTheRest()
    {
        WindowDriver user;
        user.open(m_small);
        user.select("panel/two-sided");
        WindowDriver::clickButton(user.window(), "overridesOnly");
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Inspector")), QStringList{"Cull"});
    }

    void whatCannotBeDoneIsDisabledWithTheReason()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.write("game.foz", Capture()
                                                .addGraphics(0xa)
                                                .addGraphics(0xb, R"({"dynamicState": {"dynamicState": [1000267000]}})")
                                                .addGraphics(0xc, R"({"flags": 2048})")
                                                .bytes()));
        user.select("000000000000000a");
        QVERIFY(user.fieldCell("raster.cull").flags() & Qt::ItemIsEditable);
        user.select("000000000000000b", Qt::ControlModifier);
        QVERIFY(!(user.fieldCell("raster.cull").flags() & Qt::ItemIsEditable));
        QVERIFY(user.fieldCell("raster.cull", 2)
                    .data(Qt::ToolTipRole)
                    .toString()
                    .contains("000000000000000b: The application sets this"));

        user.select("000000000000000b");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.chooseMenu({"applyPreset", "two-sided"}));
        while (QWidget* menu = QApplication::activePopupWidget())
            menu->close();
        user.select("000000000000000c");
        const auto& newVariant = user.find<QAction>("newVariant");
        QVERIFY(!newVariant.isEnabled());
        QVERIFY(newVariant.toolTip().contains("library"));
    }

    void severalPresetsMakeOneVariantEach()
    {
        WindowDriver user;
        user.open(m_small);
        user.onDialog([&](QWidget& dialog) {
            auto& presets = user.find<QListWidget>("Presets", &dialog);
            for (const char* label : {"Multiply", "Two-sided", "Wireframe"})
                user.click(presets, user.rowOf(presets, label));
            WindowDriver::clickButton(dialog, "accept");
        });
        user.press(QKeySequence("Ctrl+E"));
        QCOMPARE(toList(user.document().selection().names()), (QStringList{"panel/multiply", "panel/wireframe"}));
        QCOMPARE(valueOf(user.archive(), "panel/multiply", "raster.fill"), "solid");
        QCOMPARE(user.document().undoStack().count(), 1);
    }

    void renamingABaseOffersToRenameItsVariants()
    {
        for (const Path& path : {m_small, testData("v1/small.pso.json")}) {
            for (const bool includesVariants : {true, false}) {
                WindowDriver user;
                user.open(path);
                user.onDialog([&](QWidget& dialog) {
                    user.type(user.find<QLineEdit>("Name", &dialog), "wall");
                    if (!includesVariants)
                        WindowDriver::clickButton(dialog, "renameVariants");
                    QTest::keyClick(&dialog, Qt::Key_Return);
                });
                user.press(Qt::Key_F2);
                QCOMPARE(user.archive().size(), 6U);
                QCOMPARE(namesOf(user.archive(), "base=wall").size(), 2);
                QCOMPARE(namesOf(user.archive(), "base=wall/glow"),
                         includesVariants ? QStringList{"wall/glow/back"} : QStringList());
            }
        }
    }

    void unbakedRowsAreMarkedAndTheBakeGoesToTheLog()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(m_small));
        const auto marked = [&] {
            return WindowDriver::leaves(user.find<QAbstractItemView>("Pipelines")).filter(" *");
        };
        user.select("panel/glow");
        user.chooseMenu({"applyPreset", "wireframe"});
        QCOMPARE(marked(), (QStringList{"glow *", "back *"}));
        user.press(QKeySequence("Ctrl+B"));
        QCOMPARE(marked(), QStringList());
        QVERIFY(user.message().startsWith("Wrote and verified small.psoa. Changed 2 pipelines."));
        WindowDriver::clickButton(user.window(), "offer");
        const auto& log = user.find<QPlainTextEdit>("Log");
        QVERIFY(log.isVisible());
        QVERIFY(log.toPlainText().contains("panel/glow/back"));
        user.press(QKeySequence::Undo);
        QCOMPARE(marked().size(), 2);
    }
};

KILN_TEST(InspectorTest)
#include "inspector_test.moc"
