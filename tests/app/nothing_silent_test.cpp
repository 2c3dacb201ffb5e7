#include "support/capture.h"
#include "support/containers.h"
#include "support/test_main.h"
#include "support/unreal_files.h"

#include <QJsonArray>

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

/// No command drops a pipeline, skips a check or gives an all-clear without saying so.
class NothingSilentTest : public QObject {
    Q_OBJECT

    /// It imports the small archive.
    Path recipeWith(std::string_view members) const
    {
        m_folder->copy(m_small);
        return m_folder->write("game.pso.json",
                               fmt::format(R"({{"version": 1, "import": "small.psoa", {}}})", members));
    }

    Path output(const char* extension = ".psoa") const { return (*m_folder / "out").concat(extension); }

    const Path m_small = testData("v1/small.psoa");
    std::optional<Scratch> m_folder;

private Q_SLOTS:
    void init() { m_folder.emplace(); }

    void pruningARecipeChecksItAsABakeDoes()
    {
        Recipe game = must(readRecipeFile(writeDirect3dGame(m_folder->folder())));
        game.variants = {{"bad", "colors/line", {}, settings("blend.rt0.src_alpha=src_color")}};
        const Path recipe = m_folder->write("game.pso.json", formatRecipe(game));
        const Outcome baked = cli({"bake", recipe, "-o", output()});
        QVERIFY(baked.exitCode != 0);
        QCOMPARE(cli({"prune", recipe, "-o", output()}).errors, baked.errors);
        QCOMPARE(cli({"prune", recipe, "--keep", "mips", "-o", output()}).exitCode, 0);
    }

    void pruningARecipeBakesForItsTarget()
    {
        REQUIRE_LINUX("RADV");
        QCOMPARE(cli({"prune", recipeWith(R"("target": "amd-gfx8")"), "--keep", "panel", "-o", output()}).errors, "");
        QCOMPARE(openFile(output()).target, "amd-gfx8");
    }

    void aMatrixValueThatCannotBeDerivedIsAnError()
    {
        for (const char* bases : {R"("bases": ["panel"])", R"("where": "kind=graphics")"}) {
            const QString error = errorOf(tryOpen(recipeWith(fmt::format(
                R"("matrices": [{{"name": "{{base}}/{{n}}", {}, "axes": {{"n": ["x-ray", "samples.count=4"]}}}}])",
                bases))));
            QVERIFY2(error.contains("samples.count cannot be set"), qPrintable(error));
        }
    }

    void aMatchThatAMatrixCannotUseIsNamed()
    {
        const Archive archive =
            openFile(recipeWith(R"("matrices": [{"name": "{base}/{n}", "where": "n", "axes": {"n": ["x-ray"]}}])"));
        QCOMPARE(codesOf(archive.findings), QStringList{"unfit_base"});
        QCOMPARE(toList(archive.findings[0].pipelines), QStringList{"count"});
    }

    void aVariantThatEqualsAnotherPipelineKeepsItsName()
    {
        const Path recipe = recipeWith(R"("copies": [{"name": "twin", "stored": "panel"}],
            "matrices": [{"name": "{base}/{n}", "bases": ["panel", "twin"], "axes": {"n": ["x-ray", "opaque"]}}])");
        QCOMPARE(cli({"bake", recipe, "-o", output()}).errors, "");
        QCOMPARE(namesOf(openFile(output()), "base=twin"), (QStringList{"twin/x-ray", "twin/opaque"}));
    }

    void keysOfAnotherGameMakeNothingStale()
    {
        const UnrealGame game;
        const Path cache = game.writeInto(*m_folder);
        QCOMPARE(cli({"prune", cache, "--drop-stale", "--dry-run", "--json"}).json()["removed"], 1);
        m_folder->write("ShaderStableInfo-Game-PCD3D_SM6.shk",
                        UnrealKeys().add(70, "TBasePassPS", "/Game/M_Other", "FLocalVertexFactory").bytes());
        const Path foreign = *m_folder / "ShaderStableInfo-Game-PCD3D_SM6.shk";
        const Path global = *m_folder / "ShaderStableInfo-Global-PCD3D_SM6.shk";
        QCOMPARE(cli({"prune", cache, "--drop-stale", "--dry-run"}).exitCode, 2);
        const Outcome refused = cli({"prune", cache, global, foreign, "--drop-stale", "--dry-run"});
        QVERIFY2(refused.exitCode == 2 && refused.errors.contains("ShaderStableInfo-Game"), qPrintable(refused.errors));
    }

    void rulingOutAMaterialKeepsWhatAnotherShares()
    {
        UnrealGame game;
        game.projectKeys.add(1, "TBasePassVS", "/Game/Cave/M_Slate", "FLocalVertexFactory")
            .add(2, "TBasePassPS", "/Game/Cave/M_Slate", "FLocalVertexFactory");
        const Path cache = game.writeInto(*m_folder);
        for (const auto& [material, removed] : {std::pair("/Game/Cave/M_Rock", 0), {"/Game/Wood/M_Moss", 1}}) {
            const std::string keep = fmt::format("!material={}", material);
            QCOMPARE(cli({"prune", cache, "--keep", keep, "--dry-run", "--json"}).json()["removed"], removed);
        }
    }

    void whatAnArchiveCannotAnswerIsNoAllClear()
    {
        for (const char* query :
             {"ps.vgprs>64", "!ps.vgprs>64", "compile_ms>5", "material=Rock", "stale=true", "extra.flagz=2"}) {
            const Outcome outcome = cli({"list", m_small, "--where", query});
            QVERIFY2(outcome.exitCode == 2 && outcome.errors.contains("cannot answer"), query);
        }
    }

    void aVariantThatDiscardsHasNoPixelShader()
    {
        const Path capture = m_folder->write("game.foz", Capture().addCreatable(0xa).bytes());
        QCOMPARE(cli({"derive", capture, "--base", "000000000000000a", "--name", "none", "--set", "raster.discard=true",
                      "-o", output(".foz")})
                     .errors,
                 "");
        const Archive archive = openFile(output(".foz"));
        QCOMPARE(pipelineOf(archive, namesOf(archive, "raster.discard=true").at(0).toStdString()).components[Slot::ps],
                 noComponent);
    }

    void anEmptyFileInAFolderIsNamed()
    {
        m_folder->copy(m_small);
        m_folder->write("interrupted.psoa", "");
        QVERIFY(cli({"verify", m_folder->folder()}).output.contains("interrupted.psoa"));
        QCOMPARE(codesOf(openFile(m_folder->folder()).findings), QStringList{"skipped_file"});
    }

    void aRefusedFormatIsNotAdvised()
    {
        const Outcome refused = cli({"bake", testData("v1/small.graphicsstate"), "-o", output(".foz")});
        QVERIFY2(refused.errors.contains(".graphicsstate") && !refused.errors.contains(".psoa"),
                 qPrintable(refused.errors));
    }

    void editsThatMergeAreCounted()
    {
        const QStringList names = namesOf(openFile(m_folder->copy(testData("v1/small.graphicsstate"))));
        const Path recipe =
            m_folder->write("game.pso.json", fmt::format(R"({{"version": 1, "import": "small.graphicsstate",
            "edits": [{{"name": "{}", "state": {{"raster.fill": "solid"}}}}]}})",
                                                         names.at(1).toStdString()));
        const QByteArray said = cli({"bake", recipe, "-o", output(".graphicsstate")}).output;
        QCOMPARE(openFile(output(".graphicsstate")).size(), 1U);
        QVERIFY2(said.contains(": 1 pipeline") && said.contains("merged"), said);
    }

    void aRootSignatureThatAllowsNoInputLayoutIsAnError()
    {
        const Path recipe = writeDirect3dGame(m_folder->folder());
        m_folder->write("game.rs", madeUpRootSignature("t0,flags0"));
        QVERIFY(cli({"lint", recipe}).output.contains("error [root_signature_flags]"));
    }

    void anExtensionThatWeLackIsNotBlamedOnTheGpu()
    {
        Capture capture;
        capture.addCreatable(0xa, R"({"pNext": [{"sType": 1000470005, "flags": 68719476736}]})");
        const QByteArray said = cli({"replay", m_folder->write("game.foz", capture.bytes())}).output;
        QVERIFY2(said.contains("VK_EXT_descriptor_heap, which PSO Kiln does not") && !said.contains("another GPU"),
                 said);
    }
};

KILN_TEST(NothingSilentTest)
#include "nothing_silent_test.moc"
