#include "analysis/machine_stats.h"
#include "bake/validation.h"
#include "base/program.h"
#include "compare/staleness.h"
#include "recipe/derive.h"
#include "shader/compile/machine_code.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/archive_view.h>

#include <QJsonArray>

#include <fmt/format.h>
#include <set>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// With an empty cache, so that the driver really runs.
BakePlan planFor(const Project& project, TargetOptions target)
{
    const Scratch cache;
    const QByteArray usual = qgetenv("PSOKILN_CACHE");
    qputenv("PSOKILN_CACHE", toUtf8(cache.folder()).c_str());
    Job job;
    auto plan = planBake(project, {"out.psoa", std::move(target)}, job);
    qputenv("PSOKILN_CACHE", usual);
    return must(std::move(plan));
}

std::set<ContentId> instructionsOf(const Archive& archive)
{
    std::set<ContentId> ids;
    for (const StageUse& use : distinctStages(archive))
        ids.insert(archive.components[archive[use.pipeline].components[pso::instructionsSlot(use.stage)]].id);
    return ids;
}

} // namespace

class MachineCodeTest : public QObject {
    Q_OBJECT

    Project baked(const Project& project, const TargetOptions& target)
    {
        return openProject(m_scratch.write("baked.psoa", joined(planFor(project, target).encoded.pieces)));
    }

    const Scratch m_scratch;
    const Project m_sample = openProject(sample("emberfall.psoa"));

private Q_SLOTS:
    void initTestCase()
    {
        const Job job; // ./dev installs the driver, so whatever keeps it from answering is a failure.
        QCOMPARE(errorOf(MachineCompiler(machineTargets[0], job).probe()), "");
    }

    void everyPipelineBakesTwiceToTheSameBytes_data()
    {
        QTest::addColumn<QString>("target");
        for (const MachineTarget& target : machineTargets)
            QTest::newRow(std::string(target.name).c_str()) << QString::fromStdString(std::string(target.name));
    }

    void everyPipelineBakesTwiceToTheSameBytes()
    {
        QFETCH(QString, target);
        for (const Project& project : hasCorpus()
                                          ? std::vector{m_sample, openProject(corpus("foz/sascha-willems-2019.foz"))}
                                          : std::vector{m_sample}) {
            const BakePlan plan = planFor(project, {target.toStdString()});
            QVERIFY2(plan.leftOut.empty(), plan.leftOut.empty() ? "" : plan.target.failures[0].reason.c_str());
            const Blob bytes = joined(plan.encoded.pieces);
            QVERIFY(bytes == joined(planFor(project, {target.toStdString()}).encoded.pieces));

            const auto view = must(pso::ArchiveView::open(bytes));
            for (PipelineIndex i = 0; i < project.archive().size(); ++i) {
                const auto stored = must(view.locate(i));
                const auto loaded =
                    must(pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, target.toStdString()));
                for (const Stage stage : pso::allStages)
                    QCOMPARE(loaded.instructions(stage).empty(), !project.archive()[i].hasStage(stage));
            }
        }
    }

    void llvmDecodesTheStoredCodeToTheDriversCount()
    {
        for (const Project& project : hasCorpus()
                                          ? std::vector{m_sample, openProject(corpus("foz/sascha-willems-2019.foz"))}
                                          : std::vector{m_sample}) {
            const Archive archive = baked(project, {"amd-gfx8"}).archive();
            for (const auto& [index, stage] : distinctStages(archive)) {
                const SharedBytes code =
                    archive.components[archive[index].components[pso::instructionsSlot(stage)]].bytes();
                const std::string hex = fmt::format(
                    "{:#x}",
                    fmt::join(code.view().first(statisticsOf(archive, archive[index], stage).at("stage.#.code_bytes")),
                              " "));
                const auto listing = must(Program{{"llvm-mc-14", "llvm-mc"}, "llvm"}.run(
                    {"--disassemble", "-arch=amdgcn", "-mcpu=gfx803"}, pso::asBytes(hex)));
                QCOMPARE(listing.errors, "");
                // Later drivers align loops with s_nop, after they have counted.
                const QString text = QString::fromStdString(listing.standard);
                const qsizetype decoded = text.count('\n') - 1;
                const qsizetype counted = statisticsOf(archive, archive[index], stage).at("stage.#.instructions");
                QVERIFY(counted <= decoded);
                QVERIFY(counted >= decoded - text.count("s_nop"));
            }
        }
    }

    void limitsAndVariantsAddNoCode()
    {
        const Project project = baked(m_sample, {"amd-gfx7"});
        const Archive& archive = project.archive();
        const auto limited = std::ranges::adjacent_find(archive.pipelines(), [](const Pipeline& a, const Pipeline& b) {
            return a.hasStage(Stage::cs) && a.components[Slot::cs] == b.components[Slot::cs];
        });
        QVERIFY(!limited->isVariant());
        QVERIFY(!std::next(limited)->isVariant());
        QVERIFY(limited->components[Slot::limits] != std::next(limited)->components[Slot::limits]);
        QVERIFY(!namesOf(archive, "ps.vgprs>16 ps.occupancy>=1").isEmpty());
        QVERIFY(checkFreshness(archive, openFile(sample("emberfall.pso.json"))).empty());

        const Project extended =
            must(deriveVariants(project, {.base = "opaque/prop", .presets = {"two-sided"}})).project;
        QVERIFY(instructionsOf(baked(extended, {}).archive()) == instructionsOf(archive));
    }

    void theDerivationCheckNamesTheField()
    {
        const Project small = openProject(testData("v1/small.pso.json"));
        Recipe recipe = small.recipe();
        recipe.pipelines[0].state = settings("targets.rt0=R32_FLOAT");
        recipe.variants = {{"blended", "panel", {"alpha-blend", "wireframe"}},
                           {"culled", "panel", {}, settings("raster.cull=front")}};
        const Project project = must(small.withRecipe(recipe));
        for (const MachineTarget& target : machineTargets) {
            const auto warnings = planFor(project, {std::string(target.name)}).target.divergences;
            QCOMPARE(warnings.size(), 1U);
            QCOMPARE(warnings[0].variant, "blended");
            QVERIFY(toList(warnings[0].fields).contains("blend.rt0.enable"));
            QVERIFY(!toList(warnings[0].fields).contains("raster.fill"));
        }
        QVERIFY(pipelineOf(baked(project, {.name = "amd-gfx7", .split = false}).archive(), "blended").isVariant());
        const Archive split = baked(project, {"amd-gfx7"}).archive();
        QVERIFY(!pipelineOf(split, "blended").isVariant());
        QVERIFY(pipelineOf(split, "culled").isVariant());
        QVERIFY(pipelineOf(split, "blended").components[Slot::ps] != pipelineOf(split, "panel").components[Slot::ps]);
    }

    void anEditOfMachineCodeGetsTheCodeOfAFreshBake()
    {
        const auto withoutColor = [](const Project& project) {
            Recipe recipe = project.recipe();
            recipe.edits = {{"panel", settings("blend.rt0.write_mask=none")}};
            return must(project.withRecipe(recipe));
        };
        const Project small = openProject(testData("v1/small.psoa"));
        const Project gfx8 = baked(small, {"amd-gfx8"});
        const std::set<ContentId> fresh = instructionsOf(baked(withoutColor(small), {"amd-gfx8"}).archive());
        QVERIFY(fresh != instructionsOf(gfx8.archive()));
        QVERIFY(fresh == instructionsOf(baked(withoutColor(gfx8), {}).archive()));
    }

    void theBytecodeIsKeptUnlessStripped()
    {
        const Project small = openProject(testData("v1/small.psoa"));
        const Project gfx7 = baked(small, {"amd-gfx7"});
        QVERIFY(joined(planFor(gfx7, {"bytecode"}).encoded.pieces) == contentOf(testData("v1/small.psoa")));
        QVERIFY(joined(planFor(gfx7, {"amd-gfx8"}).encoded.pieces) ==
                joined(planFor(small, {"amd-gfx8"}).encoded.pieces));

        const Project stripped = baked(gfx7, {.strip = true});
        QVERIFY(instructionsOf(stripped.archive()) == instructionsOf(gfx7.archive()));
        Job job;
        QVERIFY(errorOf(planBake(stripped, {"out.psoa", {"amd-gfx8"}}, job)).contains("stripped"));
        const auto errorWith = [&](const char* preset, bool split) {
            const Derived derived = must(deriveVariants(stripped, {.base = "panel", .presets = {preset}}));
            return errorOf(planBake(derived.project, {"out.psoa", {.split = split}}, job));
        };
        QVERIFY(errorWith("multiply", true).contains("may need other machine code"));
        QCOMPARE(errorWith("multiply", false) + errorWith("wireframe", true), "");
    }

    void aPipelineThatDoesNotCompileIsNamedAndTheRestGoOn()
    {
        Archive archive = openFile(testData("v1/small.psoa"));
        archive.removeIf([&](PipelineIndex i) { return archive[i].name == "count/slow"; });
        Blob broken = contentOf(testData("v1/count.cs.spv"));
        broken.resize(broken.size() - 8);
        archive.edit(archive.find("count")).components[Slot::cs] =
            archive.addComponent(ComponentKind::shader, SharedBytes(broken));
        const Outcome outcome = cli({"bake", m_scratch.write("broken.psoa", encoded(archive, ".psoa")), "-o",
                                     m_scratch / "rest.psoa", "--target", "amd-gfx8", "--json"});
        QCOMPARE(outcome.exitCode, 1);
        QCOMPARE(outcome.json()["not_compiled"][0]["name"], "count");
        QCOMPARE(openFile(m_scratch / "rest.psoa").size(), 4U);
    }

    void anUnavailableTargetSaysWhy()
    {
        const Outcome outcome =
            cli({"bake", testData("v1/small.psoa"), "-o", m_scratch / "none.psoa", "--target", "amd-gfx7"},
                {"VK_ICD_FILENAMES=none.json"});
        QVERIFY(outcome.exitCode == 2);
        QVERIFY(outcome.errors.contains("older than Mesa 26"));
        QVERIFY(cli({"bake", testData("v1/small.psoa"), "-o", m_scratch / "none.psoa", "--target", "xbox"})
                    .errors.contains("amd-gfx10.3"));
    }

    void theCommandLineShowsCostsAndTheListing()
    {
        const QJsonValue json = cli({"shader", sample("emberfall.psoa"), "opaque/rock/decal", "--stage", "ps",
                                     "--target", "amd-gfx8", "--json"})
                                    .json();
        QVERIFY(json["stats"]["vgprs"].toInt() > 0);
        QVERIFY(json["stats"]["sgprs"].toInt() > 0);
        QVERIFY(json["stats"]["code_bytes"].toInt() > 0);
        QVERIFY(json["text"].toString().contains("s_endpgm"));
    }
};

KILN_TEST(MachineCodeTest)
#include "machine_code_test.moc"
