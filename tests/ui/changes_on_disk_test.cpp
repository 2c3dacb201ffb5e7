#include "pso/text.h"
#include "recipe/derive.h"
#include "support/generator.h"
#include "support/test_main.h"
#include "ui/support/text.h"
#include "window_driver.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTimer>

using namespace psokiln;
using namespace psokiln::test;

namespace {

constexpr QKeyCombination rebakeKeys = Qt::CTRL | Qt::Key_B;

std::string recipeWith(std::string_view variants)
{
    return R"({"version": 1, "output": "game.psoa", "import": ["small.psoa"], "variants": [
        {"name": "shared", "base": "panel", "state": {)" +
           std::string(variants) + "]}";
}

void set(WindowDriver& user, const std::string& pipeline, std::string_view assignments)
{
    QVERIFY(user.edit([&](RecipeEditor& it) { return it.set(pipeline, settings(assignments)); }));
}

void addPipelineFrom(WindowDriver& user, const std::string& source)
{
    const PipelineEntry entry{.name = "mine", .shaders = {{Stage::cs, source}}};
    QVERIFY(user.edit([&](RecipeEditor& editor) { return editor.addPipeline(entry); }));
}

std::string computeSource(int constant)
{
    return "RWStructuredBuffer<uint> out0; [numthreads(1, 1, 1)] void main() { out0[0] = " + std::to_string(constant) +
           "; }";
}

int workerCount()
{
    int count = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        QFile children(task.path() / "children");
        count += children.open(QIODevice::ReadOnly) ? int(children.readAll().count(' ')) : 0;
    }
    return count;
}

} // namespace

/// Other people and other programs work on the same files. Nobody's changes may be lost.
class ChangesOnDiskTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void aTeammatesVariantSurvives_data()
    {
        QTest::addColumn<QList<QKeySequence>>("keys");
        QTest::newRow("reload, save") << QList<QKeySequence>{QKeySequence::Refresh, QKeySequence::Save};
        QTest::newRow("save") << QList<QKeySequence>{QKeySequence::Save};
        QTest::newRow("rebake, save") << QList<QKeySequence>{rebakeKeys, QKeySequence::Save};
    }

    void aTeammatesVariantSurvives()
    {
        QFETCH(const QList<QKeySequence>, keys);
        const Scratch scratch;
        scratch.copy(m_small);
        const Path recipe = scratch.write("game.pso.json", recipeWith("}}"));
        WindowDriver user;
        user.open(recipe);
        set(user, "shared", "raster.cull=front");
        const std::string theirs = recipeWith(R"("depth.write": false}}, {"name": "theirs", "base": "shared"})");
        scratch.write("game.pso.json", theirs);
        for (const QKeySequence& each : keys)
            user.press(each);
        for (const Archive& archive : {openFile(recipe), user.archive()}) {
            QCOMPARE(valueOf(archive, "theirs", "raster.cull"), "front");
            QCOMPARE(valueOf(archive, "shared", "depth.write"), "false");
        }
        QCOMPARE(std::string(pso::asText(contentOf(scratch / "game.pso.json.bak"))), theirs);
    }

    void onlyATrueConflictIsPutToTheUser()
    {
        for (const auto& [button, cull] : {std::pair{"keepMine", "front"}, {"takeTheirs", "none"}, {"cancel", ""}}) {
            const Scratch scratch;
            scratch.copy(m_small);
            const Path recipe = scratch.write("game.pso.json", recipeWith("}}"));
            WindowDriver user;
            user.open(recipe);
            set(user, "shared", "raster.cull=front raster.fill=wireframe");
            scratch.write("game.pso.json", recipeWith(R"("raster.cull": "none", "depth.write": false}})"));
            QString question;
            user.onDialog([&, name = button](QWidget& dialog) {
                question = static_cast<QMessageBox&>(dialog).text();
                WindowDriver::clickButton(dialog, name);
            });
            user.press(QKeySequence::Save);
            QVERIFY(question.contains(R"(raster.cull of the variant "shared")"));
            QVERIFY(question.count("•") == 1);
            const Archive saved = openFile(recipe);
            QCOMPARE(valueOf(saved, "shared", "raster.cull"), *cull ? cull : "none");
            QCOMPARE(valueOf(saved, "shared", "raster.fill"), *cull ? "wireframe" : "solid");
            QCOMPARE(valueOf(saved, "shared", "depth.write"), "false");
        }
    }

    void aRecipeThatNoLongerParsesIsOverwrittenOnlyOnRequest()
    {
        const Scratch scratch;
        scratch.copy(m_small);
        const Path recipe = scratch.write("game.pso.json", recipeWith("}}"));
        WindowDriver user;
        user.open(recipe);
        set(user, "shared", "raster.cull=front");
        scratch.write("game.pso.json", "<<<<<<< HEAD");
        user.press(QKeySequence::Refresh);
        QVERIFY(user.message().contains("not valid JSON"));
        QVERIFY(user.document().isUnsaved());
        user.answer("overwrite");
        user.press(QKeySequence::Save);
        QCOMPARE(valueOf(openFile(recipe), "shared", "raster.cull"), "front");
        QCOMPARE(pso::asText(contentOf(scratch / "game.pso.json.bak")), "<<<<<<< HEAD");
    }

    void editsSavedAsARecipeSurviveAReload()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        std::filesystem::create_directory(scratch / "recipes");
        WindowDriver user;
        user.open(path);
        user.press(QKeySequence::New);
        user.pickFile(scratch / "recipes/mine.pso.json");
        user.press(QKeySequence::Save);
        user.press(QKeySequence::Refresh);
        QCOMPARE(namesOf(user.archive(), "variant"), QStringList{"panel/variant"});

        must(bakeTo(must(deriveVariants(openProject(path), {"panel", {}, "their-variant"})).project.archive(), path));
        user.press(QKeySequence::Refresh);
        QCOMPARE(namesOf(user.archive(), "variant"), (QStringList{"their-variant", "panel/variant"}));
        QCOMPARE(user.text("File state"), "Needs rebake");
    }

    void aBuildThatLandsWhileTheFileOpensIsNoticed()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        Job job;
        const auto opened = must(ui::Document::open({path}, job));
        must(bakeTo(generateArchive(4), path));
        const ui::Document document(opened);
        QVERIFY(document.workingCopy().isOutdatedBy(path));
        QSignalSpy changes(&document, &ui::Document::changedOnDisk);
        QVERIFY(changes.wait());
    }

    void aRebakeCompilesWhatTheCommandLineWould()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        scratch.write("mine.hlsl", computeSource(1));
        WindowDriver user;
        user.open(path);
        addPipelineFrom(user, "mine.hlsl");
        user.press(rebakeKeys);
        const QString first = valueOf(openFile(path), "mine", "shader.cs");
        user.pickFile(scratch / "mine.pso.json");
        user.press(QKeySequence::Save);
        user.press(rebakeKeys);
        QVERIFY2(!user.message().contains("Compiled"), qPrintable(user.message()));

        scratch.write("mine.hlsl", computeSource(2));
        user.press(rebakeKeys);
        QVERIFY(valueOf(openFile(path), "mine", "shader.cs") != first);
        QCOMPARE(cli({"bake", scratch / "mine.pso.json", "-o", scratch / "cli.psoa"}).exitCode, 0);
        QVERIFY(contentOf(path) == contentOf(scratch / "cli.psoa"));
        QVERIFY(user.document().undoStack().canUndo());

        scratch.write("mine.hlsl", "broken");
        user.press(rebakeKeys);
        QVERIFY(user.message().contains("does not compile"));
    }

    void undoingToAShaderThatIsGoneIsAnError()
    {
        const Scratch scratch;
        scratch.write("mine.hlsl", computeSource(1));
        WindowDriver user;
        user.open(scratch.copy(m_small));
        addPipelineFrom(user, "mine.hlsl");
        user.press(QKeySequence::Undo);
        std::filesystem::remove(scratch / "mine.hlsl");
        user.press(QKeySequence::Refresh);
        user.press(QKeySequence("Ctrl+Y"));
        QVERIFY(user.message().contains("mine.hlsl"));
        QVERIFY(user.archive().size() == 6);
    }

    void aRebakedRecipeReopensUpToDate_data()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {".psoa", ".foz", ".sodb", ".graphicsstate"})
            QTest::newRow(extension) << extension;
    }

    void aRebakedRecipeReopensUpToDate()
    {
        const std::string extension = QTest::currentDataTag();
        const Scratch scratch;
        const Blob original = madeUpArchive(extension);
        const Path path = scratch.write("game" + extension, original);
        WindowDriver user;
        user.open(path);
        user.chooseMenu({"variantFromPreset", "additive"});
        user.pickFile(scratch / "game.pso.json");
        user.press(QKeySequence::Save);
        if (extension != ".psoa")
            user.answer("rebake");
        user.press(rebakeKeys);
        user.press(QKeySequence("Ctrl+W"));
        user.open(scratch / "game.pso.json");
        QCOMPARE(user.text("File state"), "");

        user.chooseMenu({"variantFromPreset", "x-ray"});
        user.press(QKeySequence::Save);
        user.press(QKeySequence("Ctrl+W"));
        user.open(scratch / "game.pso.json");
        QCOMPARE(user.text("File state"), "Needs rebake");
        user.press(rebakeKeys); // It has asked about the original once, and does not again.
        QCOMPARE(user.text("File state"), "");
        QVERIFY(extension == ".psoa" || contentOf(Path(path).concat(".orig")) == original);
    }

    void aRecipeWithoutAnOutputRemembersItsLastOne()
    {
        const Scratch scratch;
        scratch.copy(m_small);
        const Path recipe = scratch.write("game.pso.json", R"({"version": 1, "import": "small.psoa"})");
        WindowDriver user;
        user.open(recipe);
        user.pickFile(scratch / "baked.psoa");
        user.press(rebakeKeys);
        user.press(QKeySequence("Ctrl+W"));
        user.open(recipe);
        QCOMPARE(user.text("File state"), "");
    }

    void whatOnlyARebakeCanBringBackIsNotCalledSaved()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        WindowDriver user;
        user.open(path);
        user.select("count");
        user.press(QKeySequence::Delete);
        user.press(rebakeKeys);
        user.press(QKeySequence::Undo);
        user.pickFile(scratch / "game.pso.json");
        user.press(QKeySequence::Save);
        QVERIFY(user.message().contains("count. Rebake first"));
        QVERIFY(user.document().hasEditsInNoFile());
        user.press(rebakeKeys);
        QVERIFY(contentOf(path) == contentOf(m_small));
    }

    void aNoteIsInNoFileUntilTheRecipeIsSaved()
    {
        const Scratch scratch;
        scratch.copy(m_small);
        WindowDriver user;
        user.open(scratch.write("game.pso.json", recipeWith("}}")));
        user.press(rebakeKeys);
        user.edit([](RecipeEditor& editor) { return editor.setNote("shared", "Why"); });
        QVERIFY(user.document().hasEditsInNoFile());
        scratch.write("game.pso.json", recipeWith("}}") + '\n');
        user.press(QKeySequence::Refresh);
        QVERIFY(user.document().hasEditsInNoFile());
        QVERIFY(!user.document().needsRebake());
        user.press(QKeySequence::Save);
        QVERIFY(!user.document().hasEditsInNoFile());
    }

    void aReloadDoesNotMakeATeammatesOutputOurs()
    {
        const Scratch scratch;
        scratch.copy(m_small);
        WindowDriver user;
        user.open(scratch.write("game.pso.json", recipeWith("}}")));
        user.press(rebakeKeys);
        const Blob theirs = encoded(generateArchive(8), ".psoa");
        scratch.write("game.psoa", theirs);
        user.press(QKeySequence::Refresh);
        QCOMPARE(user.text("File state"), "Needs rebake");
        user.answer("cancel");
        user.press(rebakeKeys);
        QVERIFY(contentOf(scratch / "game.psoa") == theirs);
    }

    void savingTakesInWhatChangedInsideTheImport()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        WindowDriver user;
        user.open(path);
        set(user, "panel/two-sided", "raster.fill=wireframe");
        const Project theirs = openProject(path);
        RecipeEditor editor(theirs);
        must(editor.set("panel/two-sided", settings("depth.write=false")));
        must(bakeTo(must(editor.finish()).archive(), path));
        user.pickFile(scratch / "mine.pso.json");
        user.press(QKeySequence::Save);
        QCOMPARE(namesOf(openFile(scratch / "mine.pso.json"), "fill=wireframe depth.write=false").size(), 1);
    }

    void overwritingKeepsWhatTheWindowShows()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        const std::string recipe = R"({"version": 1, "output": "small.psoa", "import": "small.psoa"})";
        WindowDriver user;
        user.open(scratch.write("game.pso.json", recipe));
        user.chooseMenu({"variantFromPreset", "x-ray"});
        user.press(rebakeKeys);
        user.select("panel");
        user.press(QKeySequence::New);
        const auto pause = user.document().pauseWatching();
        scratch.copy(m_small);
        scratch.write("game.pso.json", recipe + '\n');
        user.answer("overwrite");
        user.press(rebakeKeys);
        QCOMPARE(namesOf(openFile(path), "variant"), QStringList{"panel/variant"});
    }

    void aDatabasesLogIsAnInputToo()
    {
        REQUIRE_PYTHON();
        const Scratch scratch;
        const Path path = scratch.write("game.sodb", madeUpArchive(".sodb"));
        WindowDriver user;
        user.open(path);
        const char* script =
            "import os, sqlite3, sys\n"
            "db = sqlite3.connect(sys.argv[1], isolation_level=None)\n"
            "db.execute('PRAGMA journal_mode = WAL')\n"
            "db.execute('INSERT INTO groups SELECT ?, 1, PSOKey, NULL FROM groups LIMIT 1', [sys.argv[2]])\n"
            "os._exit(0)";
        for (const char* name : {"late", "later"}) { // The second changes only the log.
            QCOMPARE(run("python3", {"-c", script, path, name}).exitCode, 0);
            user.press(QKeySequence::Refresh);
            QVERIFY(user.archive().find(name) != noPipeline);
        }
    }

    void aReloadWaitsForAnOpenDialog_data()
    {
        QTest::addColumn<QKeySequence>("keys");
        for (const char* keys : {"Ctrl+E", "Ctrl+M", "Ctrl+S"})
            QTest::newRow(keys) << QKeySequence(keys);
    }

    void aReloadWaitsForAnOpenDialog()
    {
        QFETCH(const QKeySequence, keys);
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(m_small));
        scratch.write("small.psoa", encoded(generateArchive(8), ".psoa"));
        PipelineIndex sizeUnderDialog = 0;
        user.onDialog([&](QWidget& dialog) {
            QTimer::singleShot(700, &dialog, [&] {
                sizeUnderDialog = user.archive().size();
                static_cast<QDialog&>(dialog).reject();
            });
            QTest::qWait(900);
        });
        user.find<QAction>("reload").trigger();
        user.press(keys);
        QCOMPARE(sizeUnderDialog, 6U);
        QCOMPARE(user.archive().size(), 8U);
    }

    void mergeAndPruneMeetTheSameChecksAsARebake()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.write("game.sodb", madeUpArchive(".sodb")));
        scratch.write("out.sodb-wal", "frames of another database");
        for (const auto& [name, complaint] : {std::pair{"out.sodb", "-wal"}, {"out.psoa", "cannot be named"}}) {
            user.answer("ok");
            user.answer("write");
            user.pickFile(scratch / name);
            user.chooseMenu({"prune"});
            QVERIFY(user.message().contains(complaint));
            user.pickFile(scratch / "game.sodb");
            user.answer("write");
            user.pickFile(scratch / name);
            user.chooseMenu({"merge"});
            QVERIFY(user.message().contains(complaint));
            QVERIFY(!std::filesystem::exists(scratch / name));
        }
    }

    void runningThroughShadersKeepsOneWorker()
    {
        REQUIRE_LINUX("/proc");
        const Scratch cache;
        qputenv("PSOKILN_CACHE", pathText(cache.folder()).toUtf8());
        WindowDriver user;
        user.open(sample("emberfall.psoa"));
        user.showPage(PageId::shader);
        QTest::keyClick(&user.find<QComboBox>("Target"), Qt::Key_End);
        int most = 0;
        for (int i = 0; i < 25; ++i) {
            QTest::keyClick(&user.find<QAbstractItemView>("Pipelines"), Qt::Key_Down);
            QTest::qWait(10);
            most = std::max(most, workerCount());
        }
        QVERIFY(QTest::qWaitFor([&] { return (most = std::max(most, workerCount())) > 0; }));
        user.waitForPanes();
        QVERIFY(most <= 2); // The other one has drawn the gallery.
        QVERIFY(user.find<QPlainTextEdit>("Shader facts").toPlainText().contains("Vector registers"));
    }
};

KILN_TEST(ChangesOnDiskTest)
#include "changes_on_disk_test.moc"
