#include "recipe/presets.h"
#include "state/field_diff.h"
#include "support/generator.h"
#include "support/test_main.h"
#include "window_driver.h"

#include <QLineEdit>
#include <QListWidget>

#include <random>

using namespace psokiln;
using namespace psokiln::test;

class EditingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void authorsAVariantOfARealCaptureAndRebakesIt()
    {
        REQUIRE_CORPUS();
        const Scratch scratch;
        const Path path = scratch.copy(corpus("foz/qtquick3d.foz"));
        WindowDriver user;
        user.open(path);
        const QString base = namesOf(user.archive(), "raster.cull=back").front();
        user.select(base);
        user.press(QKeySequence::New);
        user.chooseValue("raster.cull", "None");

        user.showPage(PageId::variant);
        const auto& comparison = user.find<QAbstractItemView>("Comparison");
        const auto differences = [&] {
            return WindowDriver::leaves(comparison, 0) + WindowDriver::leaves(comparison, 1) +
                   WindowDriver::leaves(comparison, 2);
        };
        QCOMPARE(differences(), (QStringList{"Cull", "Back", "None"}));
        user.press(QKeySequence::Undo);
        QCOMPARE(differences(), (QStringList{"Cull", "Back", "Back"}));
        user.press(QKeySequence("Ctrl+Y"));
        QCOMPARE(differences(), (QStringList{"Cull", "Back", "None"}));
        QVERIFY(user.window().isWindowModified());

        user.answer("rebake");
        user.press(QKeySequence("Ctrl+B"));
        QVERIFY2(user.message().contains("Added 1 pipeline"), qPrintable(user.message()));
        user.press(QKeySequence("Ctrl+W"));
        user.open(path);
        QCOMPARE(user.archive().size(), 107U);
        QCOMPARE(namesOf(user.archive(), "raster.cull=none status=good").size(), 57);
        QVERIFY(!hasPython() || passesSecondReader(path));
    }

    void editsResetsRenamesDuplicatesAndDeletes()
    {
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.select("panel/two-sided");
        auto& editor = user.find<QAbstractItemView>("Inspector");
        user.click(editor, user.fieldCell("depth.write"));
        QCOMPARE(valueOf(user.archive(), "panel/two-sided", "depth.write"), "false");
        user.click(editor, user.fieldCell("raster.depth_bias"));
        QWidget& number = *editor.indexWidget(user.fieldCell("raster.depth_bias"));
        user.type(number, "12.5");
        QTest::keyClick(&number, Qt::Key_Return);
        QCOMPARE(valueOf(user.archive(), "panel/two-sided", "raster.depth_bias"), "12.5");
        QCOMPARE(valueOf(user.archive(), "panel/two-sided", "raster.bias_enable"), "true");

        user.click(editor, user.fieldCell("depth.write", 2));
        QCOMPARE(valueOf(user.archive(), "panel/two-sided", "depth.write"), "true");
        user.click(editor, user.fieldCell("group:rasterizer", 2));
        QCOMPARE(valueOf(user.archive(), "panel/two-sided", "raster.cull"), "back");
        QVERIFY(!(user.fieldCell("topology").flags() & Qt::ItemIsEditable));
        QVERIFY(user.fieldCell("group:options", 2).data(Qt::ToolTipRole).toString().contains("compiled again"));

        user.onDialog([&](QWidget& dialog) {
            user.type(user.find<QLineEdit>("Name", &dialog), "plain");
            WindowDriver::clickButton(dialog, "accept");
        });
        user.press(Qt::Key_F2);
        user.press(QKeySequence("Ctrl+D"));
        QCOMPARE(namesOf(user.archive(), "plain"), (QStringList{"plain", "plain-copy"}));
        user.chooseMenu({"delete"});
        QCOMPARE(namesOf(user.archive(), "plain"), QStringList{"plain"});
    }

    void closingAsksOnlyAboutEditsThatAreInNoFile()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(testData("v1/small.psoa")));
        user.chooseMenu({"variantFromPreset", "x-ray"});
        QCOMPARE(user.text("File state"), "Recipe unsaved · Needs rebake");
        user.answer("cancel");
        user.press(QKeySequence("Ctrl+W"));
        QVERIFY(user.window().currentView());

        user.answer("saveRecipe");
        user.pickFile(scratch / "mine.pso.json");
        user.press(QKeySequence("Ctrl+W"));
        QVERIFY(!user.window().currentView());
        user.open(scratch / "mine.pso.json");
        QCOMPARE(user.text("File state"), "Needs rebake");
        user.press(QKeySequence("Ctrl+B"));
        QCOMPARE(user.text("File state"), "");
        QCOMPARE(valueOf(openFile(scratch / "small.psoa"), "panel/x-ray", "depth.func"), "greater");
    }

    void takesTwentyPipelinesThroughAMatrix()
    {
        const Scratch scratch;
        const Path path = scratch.copy(sample("emberfall.psoa"));
        WindowDriver user;
        user.open(path);
        const std::uint64_t shaderBytes = user.document().snapshot()->sharing.totals(ComponentKind::shader).bytes;
        user.type(user.find<QLineEdit>("Search"), "base=none targets.count=1 name!=opaque/roof");
        auto& list = user.find<QAbstractItemView>("Pipelines");
        user.click(list, list.model()->index(0, 0));
        user.click(list, list.model()->index(19, 0), Qt::ShiftModifier);
        QCOMPARE(user.document().selection().pipelines().size(), 20U);

        user.onDialog([&](QWidget& dialog) {
            for (const auto& [axis, value] : {std::pair{"Blend", "Premultiplied"},
                                              {"Blend", "Additive"},
                                              {"Blend", "Multiply"},
                                              {"Bias", "Decal bias"},
                                              {"Bias", "Shadow bias"}}) {
                auto& values = user.find<QListWidget>(axis, &dialog);
                values.setCurrentItem(values.findItems(value, Qt::MatchExactly).front());
                QTest::keyClick(&values, Qt::Key_Space);
            }
            QVERIFY2(user.text("Matrix summary", &dialog).startsWith("Adds 120 variants to 20 bases"),
                     qPrintable(user.text("Matrix summary", &dialog)));
            WindowDriver::clickButton(dialog, "accept");
        });
        user.press(QKeySequence("Ctrl+M"));
        QCOMPARE(user.archive().size(), 186U);
        user.press(QKeySequence::Undo);
        QCOMPARE(user.archive().size(), 66U);
        user.press(QKeySequence("Ctrl+Y"));
        user.pickFile(scratch / "matrix.pso.json");
        user.press(QKeySequence::Save);
        user.press(QKeySequence("Ctrl+W"));

        user.open(scratch / "matrix.pso.json");
        QVERIFY(user.document().recipe().variants.empty());
        user.press(QKeySequence("Ctrl+B"));
        const Archive baked = openFile(path);
        QCOMPARE(baked.size(), 186U);
        QCOMPARE(Sharing(baked).totals(ComponentKind::shader).bytes, shaderBytes);
    }

    void aPresetOnAQueryIsOneUndoStep()
    {
        WindowDriver user;
        user.open(sample("emberfall.psoa"));
        user.type(user.find<QLineEdit>("Search"), "opaque/ base=none");
        user.press(QKeySequence("Ctrl+Shift+A"));
        user.chooseMenu({"applyPreset", "two-sided"});
        QCOMPARE(namesOf(user.archive(), "opaque/ raster.cull!=none"), QStringList());
        QCOMPARE(user.document().undoStack().count(), 1);
    }

    void aPresetOnManyAddsOnlyTheVariantsThatAreMissing()
    {
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.type(user.find<QLineEdit>("Search"), "kind=graphics");
        user.press(QKeySequence("Ctrl+Shift+A"));
        user.chooseMenu({"variantFromPreset", "two-sided"});
        QCOMPARE(namesOf(user.archive(), "cull=none"), (QStringList{"panel/two-sided", "panel/glow/two-sided"}));
        QVERIFY(user.message().startsWith("Added 1 variant. Passed over 3"));
    }

    void enterInTheSearchSelectsWhatItFound()
    {
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        auto& search = user.find<QLineEdit>("Search");
        user.type(search, "slow");
        QCOMPARE(user.text("Search result"), "1 of 6 pipelines; 1 selected but hidden");
        user.waitUntilIdle();
        QTest::keyClick(&search, Qt::Key_Return);
        user.press(QKeySequence::Delete);
        QCOMPARE(user.message(), "Deleted count/slow. Undo takes that back.");
        user.type(search, "cul=none");
        QVERIFY(user.text("Search result").contains("\"raster.cull\""));
    }

    void stateIsPastedBetweenDocuments()
    {
        WindowDriver user;
        user.open(sample("emberfall.psoa"));
        user.select("particles/smoke/soot");
        user.chooseMenu({"blend"});
        user.open(testData("v1/small.psoa"));
        user.chooseMenu({"pasteState"});
        QCOMPARE(valueOf(user.archive(), "panel", "blend.rt0.src"), "dest_color");
    }

    void editsOfALargeDocumentTakeEffectLaterAndInOrder()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.write("large.psoa", encoded(generateArchive(24'000), ".psoa")));
        ui::Document& document = user.document();
        const std::string base = user.archive()[0].name;
        for (const std::string name : {"first", "second", "undone"})
            document.edit({"Add", [=](RecipeEditor& editor) { return editor.createVariant(base, name, {}); }});
        document.undo();
        document.edit({"Rename", [](RecipeEditor& editor) { return editor.rename("first", "renamed"); }});
        QVERIFY(document.isEditing());
        QCOMPARE(user.archive().size(), 24'000U);

        user.pickFile(scratch / "large.pso.json");
        user.press(QKeySequence::Save);
        QCOMPARE(namesOf(openFile(scratch / "large.pso.json")).mid(24'000), (QStringList{"renamed", "second"}));
        QVERIFY(!document.isUnsaved());
        QVERIFY(document.undoStack().count() == 3);
    }

    void aRandomRunOfEditsUndoesExactly()
    {
        Job job;
        ui::Document document(must(ui::Document::open({sample("emberfall.psoa")}, job)));
        const Recipe recipe = document.recipe();
        const Blob before = encoded(document.archive(), ".psoa");
        const auto presets = Presets(recipe).all();
        std::mt19937 random(5);
        for (int step = 0; step < 250; ++step) {
            const auto any = [&] { return document.archive()[random() % document.archive().size()].name; };
            const std::string name = any();
            const std::string fresh = "made-" + std::to_string(step);
            const Settings& state = presets[random() % presets.size()].state;
            const auto edit = [&](RecipeEditor& editor) -> Result<> {
                switch (random() % 9) {
                case 0: return editor.duplicate(name).map([](const std::string&) {});
                case 1: return editor.rename(name, fresh);
                case 2: return editor.remove({&name, 1});
                case 3: return editor.set(name, state);
                case 4: return editor.reset(name, [](const Field& field) { return field.slot == Slot::blend; });
                case 5: return editor.rebase(name, any());
                case 6: return editor.setNote(name, fresh);
                default: return editor.createVariant(name, fresh, state);
                }
            };
            document.edit({"Edit", edit});
        }
        QVERIFY(document.undoStack().count() > 150);

        const Scratch scratch;
        must(document.saveRecipe(scratch / "random.pso.json", job));
        QVERIFY(changesBetween(document.archive(), openFile(scratch / "random.pso.json")).empty());
        const Archive after = document.archive();
        while (document.undoStack().canUndo())
            document.undo();
        QVERIFY(document.recipe() == recipe);
        QVERIFY(encoded(document.archive(), ".psoa") == before);
        while (document.undoStack().canRedo())
            document.redo();
        QVERIFY(changesBetween(after, document.archive()).empty());
    }
};

KILN_TEST(EditingTest)
#include "editing_test.moc"
