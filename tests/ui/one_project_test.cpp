#include "support/test_main.h"
#include "support/unreal_files.h"
#include "ui/document/autosave.h"
#include "ui/support/text.h"
#include "window_driver.h"

#include <QLineEdit>
#include <QMessageBox>

using namespace psokiln;
using namespace psokiln::test;

/// In the window, a recipe and its archive are one project, and no edit is lost between them.
class OneProjectTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");
    const QKeySequence m_rebake{"Ctrl+B"};

    Path writeRecipe(const Scratch& scratch, const std::string& more = {}) const
    {
        scratch.copy(m_small);
        return scratch.write("game.pso.json",
                             R"({"version": 1, "import": "small.psoa", "output": "game.psoa")" + more + '}');
    }

private Q_SLOTS:
    void cleanup() { qunsetenv(WindowDriver::homeVariable); }

    void rebakeSavesTheRecipe()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(writeRecipe(scratch));
        user.press(QKeySequence::New);
        user.press(m_rebake);
        QVERIFY(user.window().close());
        QCOMPARE(namesOf(openFile(scratch / "game.pso.json"), "variant"), QStringList{"panel/variant"});
    }

    void whatTheRecipeDidNotPutInItsOutputIsAskedAbout()
    {
        const Scratch scratch;
        const Path recipe = writeRecipe(scratch);
        QCOMPARE(cli({"bake", recipe}).exitCode, 0);
        WindowDriver user;
        user.open(scratch / "game.psoa");
        user.press(QKeySequence::New);
        user.press(m_rebake);
        user.press(QKeySequence("Ctrl+W"));
        const Blob extended = contentOf(scratch / "game.psoa");

        user.open(recipe);
        user.onDialog([](QWidget& dialog) {
            const auto& question = static_cast<QMessageBox&>(dialog);
            QVERIFY((question.text() + question.informativeText()).contains("panel/variant"));
            WindowDriver::clickButton(dialog, "cancel");
        });
        user.press(m_rebake);
        QVERIFY(contentOf(scratch / "game.psoa") == extended);
        user.answer("rebake");
        user.press(m_rebake);
        QVERIFY(contentOf(scratch / "game.psoa.orig") == extended);
    }

    void aDuplicateIsIndependent()
    {
        WindowDriver user;
        user.open(testData("preview/game.pso.json"));
        const QString before = valueOf(user.archive(), "lava", "shader.vs");
        user.press(QKeySequence("Ctrl+D"));
        user.onDialog([&](QWidget& dialog) {
            user.type(user.find<QLineEdit>("Vertex shader defines", &dialog), "VECTOR_FIRST");
            WindowDriver::clickButton(dialog, "accept");
        });
        user.chooseMenu({"editShaders"});
        QCOMPARE(valueOf(user.archive(), "lava", "shader.vs"), before);
        QVERIFY(valueOf(user.archive(), "lava-copy", "shader.vs") != before);

        user.select("lava/glow");
        user.onDialog([&](QWidget& dialog) {
            QVERIFY(dialog.findChild<QWidget*>("changeTheBase"));
            WindowDriver::clickButton(dialog, "cancel");
        });
        user.chooseMenu({"editShaders"});
    }

    void aStageOfAnImportIsTakenOverAndGivenBack()
    {
        const Scratch scratch;
        scratch.write("red.frag",
                      "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1, 0, 0, 1); }");
        WindowDriver user;
        user.open(scratch.copy(m_small));
        user.select("panel");
        const QString imported = valueOf(user.archive(), "panel/glow", "shader.ps");
        const auto choose = [&](const char* file) {
            user.onDialog([&](QWidget& dialog) {
                auto& edit = user.find<QLineEdit>("Pixel shader", &dialog);
                QCOMPARE(edit.placeholderText(), "As imported");
                QCOMPARE(user.find<QLineEdit>("Mesh shader", &dialog).placeholderText(), "None");
                edit.clear();
                user.type(edit, file);
                WindowDriver::clickButton(dialog, "accept");
            });
            user.chooseMenu({"editShaders"});
        };
        choose("red.frag");
        QVERIFY(valueOf(user.archive(), "panel/glow", "shader.ps") != imported);
        QCOMPARE(user.archive().sourceOf(pipelineOf(user.archive(), "panel"), Slot::ps), "red.frag");
        choose("");
        QCOMPARE(valueOf(user.archive(), "panel/glow", "shader.ps"), imported);
    }

    void aDuplicateOfAnImportDoesNotFollowIt()
    {
        WindowDriver user;
        user.open(m_small);
        user.press(QKeySequence("Ctrl+D"));
        user.select("panel");
        user.chooseMenu({"applyPreset", "wireframe"});
        QCOMPARE(valueOf(user.archive(), "panel-copy", "raster.fill"), "solid");
        user.press(QKeySequence::Delete);
        QVERIFY2(user.message().contains("3 variants"), qPrintable(user.message()));
        QCOMPARE(namesOf(user.archive(), "panel"), QStringList{"panel-copy"});
    }

    void anEditedUnrealEntryKeepsItsVariant()
    {
        const Scratch scratch;
        const UnrealGame game;
        const Path cache = game.writeInto(scratch);
        WindowDriver user;
        user.open(cache);
        QVERIFY(user.edit([&](RecipeEditor& it) { return it.set(game.moss, settings("raster.cull=front")); }));
        QVERIFY(user.edit(
            [&](RecipeEditor& it) { return it.createVariant(game.moss, "ghost", settings("depth.write=false")); }));
        user.answer("rebakeAndSave");
        user.pickFile(scratch / "game.pso.json");
        user.press(m_rebake);
        user.press(QKeySequence("Ctrl+W"));

        const Blob baked = contentOf(cache);
        user.open(scratch / "game.pso.json");
        QCOMPARE(valueOf(user.archive(), "ghost", "raster.cull"), "front");
        QCOMPARE(cli({"bake", scratch / "game.pso.json"}).exitCode, 0);
        QVERIFY(contentOf(cache) == baked);
    }

    void whatUndoBroughtBackOutlastsACrash()
    {
        const Scratch home;
        qputenv(WindowDriver::homeVariable, pathText(home.folder()).toUtf8());
        const Scratch leftBehind;
        {
            WindowDriver user;
            user.open(home.copy(m_small));
            user.select("count");
            user.press(QKeySequence::Delete);
            user.press(m_rebake);
            user.press(QKeySequence::Undo);
            Q_EMIT user.document().recoveryCopyWanted();
            for (const Path& file : must(listFolder(ui::Autosave::folder()))) {
                if (extensionOf(file) != ".lock")
                    leftBehind.copy(file);
            }
        }
        for (const Path& file : must(listFolder(leftBehind.folder())))
            must(replaceOwnFile(ui::Autosave::folder() / file.filename(), contentOf(file)));
        WindowDriver user;
        WindowDriver::clickButton(user.window(), "offer");
        user.waitUntilIdle();
        user.press(m_rebake);
        QCOMPARE(namesOf(openFile(home / "small.psoa"), "count"), (QStringList{"count", "count/slow"}));
    }

    void aRecipeThatCannotBakeOpensAtItsError()
    {
        const Scratch scratch;
        const Path recipe = writeRecipe(scratch, R"(, "matrices": [{"name": "{base}/{n}", "bases": ["panel"],
            "axes": {"n": ["x-ray", "samples.count=4"]}}])");
        const Blob before = contentOf(recipe);
        WindowDriver user;
        user.open(recipe);
        QVERIFY2(user.message().contains("samples.count cannot be set"), qPrintable(user.message()));
        QVERIFY(user.archive().find("panel/x-ray") != noPipeline);
        user.press(m_rebake);
        QVERIFY(!std::filesystem::exists(scratch / "game.psoa"));
        QVERIFY(contentOf(recipe) == before);
    }

    void aTabsWorkerEndsWithIt()
    {
        REQUIRE_LINUX("/proc");
        const auto workers = [] { return childrenOf(QCoreApplication::applicationPid()).size(); };
        WindowDriver user;
        user.open(m_small);
        user.showPage(PageId::variant);
        QTRY_VERIFY_WITH_TIMEOUT(workers() > 0, 60'000);
        user.press(QKeySequence("Ctrl+W"));
        QTRY_COMPARE_WITH_TIMEOUT(workers(), 0U, 60'000);
    }
};

KILN_TEST(OneProjectTest)
#include "one_project_test.moc"
