#include "compare/archive_diff.h"
#include "recipe/recipe_editor.h"
#include "support/test_main.h"
#include "support/unreal_files.h"
#include "workspace/working_copy.h"

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;
namespace fs = std::filesystem;

/// A recipe and its archive are one project: baking again changes nothing, and loses nothing.
class SecondBakeTest : public QObject {
    Q_OBJECT

    static void addEachFormat()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {".psoa", ".foz", ".sodb", ".graphicsstate", ".upipelinecache"})
            QTest::newRow(extension) << extension;
    }

    static Path writeImport(const Scratch& scratch)
    {
        const std::string extension = QTest::currentDataTag();
        return scratch.write("game" + extension,
                             extension == ".upipelinecache" ? UnrealGame().cache.bytes() : madeUpArchive(extension));
    }

    static void expectBakesToSettle(const Path& recipe, const Path& output)
    {
        const Blob before = contentOf(output);
        QCOMPARE(cli({"bake", recipe}).errors, "");
        const Blob first = contentOf(output);
        QVERIFY(first != before);
        for (int again = 0; again < 2; ++again) {
            QCOMPARE(cli({"bake", recipe}).errors, "");
            QVERIFY(contentOf(output) == first);
        }
        QCOMPARE(cli({"verify", output, "--recipe", recipe}).exitCode, 0);
    }

    static int copiesOf(const Blob& content, const Scratch& scratch)
    {
        return static_cast<int>(std::ranges::count(must(listFolder(scratch.folder())), content, contentOf));
    }

    static Path recipeWith(const Scratch& scratch, const char* preset)
    {
        return scratch.write("game.pso.json",
                             fmt::format(R"({{"version": 1, "output": "game.psoa", "import": "small.psoa",
            "variants": [{{"name": "mine", "base": "panel", "preset": "{}"}}]}})",
                                         preset));
    }

    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void aQuerysMatrixOverItsImportDoesNotGrow_data() { addEachFormat(); }
    void aQuerysMatrixOverItsImportDoesNotGrow()
    {
        const Scratch scratch;
        const Path path = writeImport(scratch);
        const Path recipe =
            scratch.write("game.pso.json", fmt::format(R"({{"version": 1, "import": "{0}", "output": "{0}",
            "matrices": [{{"name": "{{base}}/{{look}}+{{cull}}", "where": "kind=graphics",
                           "axes": {{"look": ["base", "additive"], "cull": ["base", "raster.cull=front"]}}}}]}})",
                                                       fileName(path)));
        expectBakesToSettle(recipe, path);
    }

    void anEditWithAVariantIsSavedSoThatItOpens_data() { addEachFormat(); }
    void anEditWithAVariantIsSavedSoThatItOpens()
    {
        const Scratch scratch;
        const Path path = writeImport(scratch);
        Job job;
        WorkingCopy copy = must(WorkingCopy::open({path}, {}, job));
        const std::string base = namesOf(copy.project().archive(), "kind=graphics").front().toStdString();
        RecipeEditor editor(copy.project());
        must(editor.set(base, settings("raster.cull=front")));
        must(editor.createVariant(base, "ghost", settings("depth.func=always")));
        copy.edit(must(editor.finish()));
        must(copy.saveRecipe(scratch / "game.pso.json", job));

        expectBakesToSettle(scratch / "game.pso.json", path);
        const Archive reopened = openFile(scratch / "game.pso.json");
        QCOMPARE(valueOf(reopened, "ghost", "raster.cull"), "front");
        QCOMPARE(reopened.size(), copy.project().archive().size());
    }

    void aVariantWithoutEffectDoesNotBecomeABase()
    {
        UnrealCache cache;
        cache.addGraphics(1, 2, [](unreal::Record& it) { it.state.cull = 0; });
        const Scratch scratch;
        const Path path = scratch.write("game.upipelinecache", cache.bytes());
        expectBakesToSettle(scratch.write("game.pso.json", R"({"version": 1, "import": "game.upipelinecache",
            "output": "game.upipelinecache", "matrices": [{"name": "{base}/{n}", "where": "kind=graphics",
                "axes": {"n": ["stencil.front.func=equal", "raster.fill=wireframe"]}}]})"),
                            path);
    }

    void aNewVariantOfAKeyThatIsGoneIsAnError()
    {
        const Scratch scratch;
        const UnrealGame game;
        const Path path = scratch.write("game.upipelinecache", game.cache.bytes());
        const auto recipeWithVariant = [&](const char* preset) {
            return scratch.write("game.pso.json", fmt::format(R"({{"version": 1, "import": "{0}", "output": "{0}",
                "edits": [{{"name": "{1}", "state": {{"raster.cull": "front"}}}}],
                "variants": [{{"name": "v", "base": "{1}", "preset": "{2}"}}]}})",
                                                              fileName(path), game.moss, preset));
        };
        expectBakesToSettle(recipeWithVariant("additive"), path);
        QVERIFY(cli({"bake", recipeWithVariant("wireframe")}).errors.contains("cannot be made"));
    }

    void aFreshBakeOfVariantsIsNotStale_data() { addEachFormat(); }
    void aFreshBakeOfVariantsIsNotStale()
    {
        const Scratch scratch;
        const Path path = writeImport(scratch);
        const Path output = scratch.write("out" + toUtf8(path.extension()), contentOf(path));
        expectBakesToSettle(
            scratch.write("game.pso.json", fmt::format(R"({{"version": 1, "import": "{}", "output": "{}",
            "matrices": [{{"name": "{{base}}/v", "where": "kind=graphics", "axes": {{"n": ["multiply"]}}}}]}})",
                                                       fileName(path), fileName(output))),
            output);
    }

    void whatOneDeriveAddedOutlastsTheNext()
    {
        const Scratch scratch;
        const auto derive = [&](const char* preset) {
            return cli({"derive", m_small, "--base", "panel", "--preset", preset, "-o", scratch / "game.psoa"})
                .exitCode;
        };
        QCOMPARE(derive("x-ray"), 0);
        const Blob first = contentOf(scratch / "game.psoa");
        QCOMPARE(derive("additive") + derive("multiply"), 0);
        QCOMPARE(copiesOf(first, scratch), 1);
    }

    void whatWasAddedToAnOutputOutlastsEveryBake()
    {
        const Scratch scratch;
        scratch.copy(m_small);
        const Path output = scratch / "game.psoa";
        QCOMPARE(cli({"bake", recipeWith(scratch, "x-ray")}).exitCode, 0);
        QCOMPARE(
            cli({"derive", output, "--base", "panel", "--name", "added", "--preset", "additive", "-o", output}).errors,
            "");
        const Blob extended = contentOf(output);
        QVERIFY(cli({"bake", recipeWith(scratch, "x-ray")}).output.contains("game.psoa.orig"));
        const std::size_t files = must(listFolder(scratch.folder())).size();
        for (const char* preset : {"wireframe", "multiply", "additive"})
            QCOMPARE(cli({"bake", recipeWith(scratch, preset)}).exitCode, 0);
        QCOMPARE(copiesOf(extended, scratch), 1);
        QCOMPARE(must(listFolder(scratch.folder())).size(), files); // The recipe's own bakes need no copy.
    }

    void somebodyElsesArchiveOutlastsEveryBake()
    {
        const Scratch scratch;
        scratch.copy(m_small);
        const Blob theirs = contentOf(sample("emberfall.psoa"));
        scratch.write("game.psoa", theirs);
        for (const char* preset : {"wireframe", "multiply", "additive"})
            QCOMPARE(cli({"bake", recipeWith(scratch, preset)}).exitCode, 0);
        QCOMPARE(copiesOf(theirs, scratch), 1);
    }

    void aBackupThatIsALinkLeavesItsTargetAlone()
    {
        REQUIRE_LINUX("symbolic links for every user");
        const Scratch scratch;
        const Path output = scratch.write("game.psoa", contentOf(sample("emberfall.psoa")));
        fs::create_symlink(scratch.write("thesis.txt", "Years of work"), scratch / "game.psoa.bak");
        QCOMPARE(cli({"bake", m_small, "-o", output}).exitCode, 0);
        QCOMPARE(pso::asText(contentOf(scratch / "thesis.txt")), "Years of work");
    }

    void anExportNeverReplacesOtherWork()
    {
        const Scratch scratch;
        const Path recipe = scratch.write("list.json", R"({"version": 1, "import": "small.psoa"})");
        const Path keys = scratch.write("keys.shk", UnrealGame().projectKeys.bytes());
        const Path archive = scratch.write("shot.png", contentOf(m_small));
        for (const Path& path : {recipe, keys, archive, scratch.write("rock.hlsl", "float4 main();")}) {
            const Blob before = contentOf(path);
            QCOMPARE(cli({"verify", m_small, "--report", path}).exitCode, 2);
            QCOMPARE(cli({"preview", m_small, "panel", "-o", path}).exitCode, 2);
            QVERIFY(contentOf(path) == before);
        }
        for (int again = 0; again < 2; ++again)
            QCOMPARE(cli({"verify", m_small, "--report", scratch / "report.json"}).exitCode, 0);
    }
};

KILN_TEST(SecondBakeTest)
#include "second_bake_test.moc"
