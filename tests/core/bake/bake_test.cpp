#include "recipe/derive.h"
#include "state/field_diff.h"
#include "support/fixtures.h"
#include "support/test_main.h"

using namespace psokiln;
using namespace psokiln::test;

class BakeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void bakesSdlsPipelines()
    {
        REQUIRE_CORPUS();
        const Scratch scratch;
        const Project project = openProject(corpus("d3d/sdl.pso.json"));
        const BakeResult report = must(bakeTo(project.archive(), scratch / "sdl.psoa"));
        QCOMPARE(report.pipelines.total, 20U);
        QCOMPARE(report.pipelines.variants, 2U);
        QCOMPARE(report.shaders.unique, 9U);

        const Archive baked = openFile(scratch / "sdl.psoa");
        QCOMPARE(Sharing(baked).totals(ComponentKind::bindings).unique, 3U);
        QVERIFY(encoded(openFile(corpus("d3d/sdl.pso.json")), ".psoa") == contentOf(scratch / "sdl.psoa"));
        QVERIFY(encoded(baked, ".psoa") == contentOf(scratch / "sdl.psoa"));

        const Derived derived =
            must(deriveVariants(project, {.base = "sdl/colors/triangle", .presets = {"wireframe"}}));
        const BakeResult second = must(bakeTo(derived.project.archive(), scratch / "sdl.psoa"));
        QCOMPARE(second.shaders.bytes, report.shaders.bytes);
        QCOMPARE(toList(second.changes.added), QStringList{"sdl/colors/triangle/wireframe"});
    }

    void theSampleHasPipelinesThatDifferOnlyInLimits()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        const auto differOnlyInLimits = [&](const Pipeline& a, const Pipeline& b) {
            const auto pairs = diffFields(archive.state(a), archive.state(b), Comparison::exact);
            return !a.isVariant() && !b.isVariant() && !pairs.empty() &&
                   std::ranges::all_of(pairs, [](const FieldPair& pair) { return pair.to.slot == Slot::limits; });
        };
        const auto& pipelines = archive.pipelines();
        QVERIFY(std::ranges::adjacent_find(pipelines, differOnlyInLimits) != pipelines.end());
    }

    void cancellingAtAnyPointLeavesTheOldFile()
    {
        const Scratch scratch;
        const Path path = scratch.write("game.psoa", "the old file");
        const Archive archive = openFile(testData("v1/small.psoa"));
        int cancelAt = 0;
        for (;; ++cancelAt) {
            int reports = 0;
            std::optional<Job> job;
            job.emplace([&](std::string_view, int) {
                if (reports++ == cancelAt)
                    job->cancel();
            });
            const auto report = bake(archive, {path}, *job);
            if (report)
                break;
            QCOMPARE(report.error().code, Code::cancelled);
            QCOMPARE(pso::asText(contentOf(path)), "the old file");
            QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}), 1);
        }
        QVERIFY(cancelAt > 10);
        QCOMPARE(openFile(path).size(), archive.size());
    }

    void aCancelIsRefusedOnceAFileHasBeenReplaced()
    {
        const Scratch scratch;
        const Path path = scratch.write("game.psoa", "the old file");
        Job job;
        const Archive archive = openFile(testData("v1/small.psoa"));
        must(writeFile({scratch / "first"}, {}, job));
        QVERIFY(!job.cancel());
        must(bake(archive, {path}, job));
        QCOMPARE(openFile(path).size(), archive.size());
    }

    void whatDoesNotReadBackIsDiscarded()
    {
        const Scratch scratch;
        const Path path = scratch.write("game.psoa", "the old file");
        Job job;
        BakePlan plan = must(planBake(openFile(testData("v1/small.psoa")), {path}, job));
        plan.encoded.pieces.pop_back();
        QVERIFY(errorOf(commitBake(plan, job)).contains("discarded"));
        QCOMPARE(pso::asText(contentOf(path)), "the old file");
    }

    void aSoundFileOfOtherPipelinesIsDiscardedToo()
    {
        const Scratch scratch;
        Archive archive = openFile(testData("v1/small.psoa"));
        Job job;
        BakePlan plan = must(planBake(archive, {scratch / "game.psoa"}, job));
        archive.edit(0).components[Slot::ps] = archive[0].components[Slot::vs];
        plan.encoded.pieces = {SharedBytes(encoded(archive, ".psoa"))};
        QVERIFY(errorOf(commitBake(plan, job)).contains("panel is missing or different"));
    }

    void damagedBytesNeverGetAFreshCrc()
    {
        Blob bytes = contentOf(testData("v1/small.psoa"));
        const Archive sound = must(readBytes(bytes));
        bytes[sound.components[pipelineOf(sound, "count").components[Slot::cs]].place->offset + 30] ^= 8;
        const Archive damaged = must(readBytes(bytes));

        const Scratch scratch;
        QCOMPARE(toList(bakeTo(damaged, scratch / "out.psoa").error().affected), (QStringList{"count", "count/slow"}));
        QVERIFY(!std::filesystem::exists(scratch / "out.psoa"));
        Job job;
        QCOMPARE(must(bake(damaged, {.output = scratch / "out.psoa", .skipDamaged = true}, job)).pipelines.total, 4U);
    }

    void aFormatThatCannotHoldThePipelinesIsRefused()
    {
        const Scratch scratch;
        QCOMPARE(bakeTo(openFile(writeDirect3dGame(scratch.folder())), scratch / "game.foz").error().code,
                 Code::cannotConvert);
    }

    void aMissingFolderOrUnknownExtensionIsNamed()
    {
        const Archive archive = openFile(testData("v1/small.psoa"));
        QCOMPARE(bakeTo(archive, Scratch() / "no/such/folder.psoa").error().code, Code::cannotWrite);
        QVERIFY(errorOf(bakeTo(archive, Scratch() / "game.bin")).contains(".psoa"));
    }
};

KILN_TEST(BakeTest)
#include "bake_test.moc"
