#include "bake/repair.h"
#include "compare/staleness.h"
#include "integrity/line_endings.h"
#include "support/faults.h"
#include "support/fixtures.h"
#include "support/test_main.h"

using namespace psokiln;
using namespace psokiln::test;

namespace {

RepairPlan repairOf(const Blob& damaged, const Archive* donor = nullptr)
{
    Job job;
    return must(planRepair({"damaged", SharedBytes::copyOf(damaged)}, donor, job));
}

Blob damagedFile(std::string_view name)
{
    return contentOf(corpus("foz/damaged") / name);
}

/// The sample with the middle of the window's pixel shader zeroed.
Blob sampleWithAHole()
{
    const Archive sound = openFile(sample("emberfall.psoa"));
    const Place shader = *sound.components[pipelineOf(sound, "glass/window").components[Slot::ps]].place;
    return patched(sound.files[0].bytes.view(), {{shader.offset + 100, 200, SharedBytes(Blob(200))}});
}

} // namespace

class RepairTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSmallFileOfLineEndingsGetsOnlyASmallSearch()
    {
        const Blob file(900, '\n');
        std::uint64_t checked = 0;
        const auto count = [&](const LineEndingRestorer::Stretch& trial) {
            checked += trial.bytes.size();
            return false;
        };
        QVERIFY(!LineEndingRestorer(file).restore(0, 1000, count));
        QCOMPARE(checked, 0U);
        QVERIFY(!LineEndingRestorer(file).restore(0, 800, count));
        QVERIFY(checked > 0);
        QVERIFY(checked < 5000 * file.size());
    }

    void restoresTheCorpusExactly_data()
    {
        QTest::addColumn<QString>("code");
        QTest::addColumn<int>("offset");
        QTest::addColumn<QString>("mentions");
        QTest::newRow("qtquick3d-flipped.foz")
            << "damaged_byte" << 154492 << "435f6037afe129bd, is 3c but should be c3";
        QTest::newRow("qtquick3d-bad-length.foz") << "damaged_length" << 38071 << "64aa1c4c5ceeb7dd";
        QTest::newRow("qtquick3d-crlf.foz") << "line_endings" << 0 << "text-mode";
    }

    void restoresTheCorpusExactly()
    {
        REQUIRE_CORPUS();
        QFETCH(QString, mentions);
        const Blob damaged = damagedFile(QTest::currentDataTag());
        const Archive archive = must(readBytes(damaged));
        QTEST(codesOf(archive.findings).join(' '), "code");
        QTEST(int(archive.findings[0].place->offset), "offset");
        QVERIFY(QString::fromStdString(archive.findings[0].message).contains(mentions));
        const RepairPlan plan = repairOf(damaged);
        QVERIFY(plan.losesNothing());
        QVERIFY(joined(plan.pieces) == contentOf(corpus("foz/qtquick3d.foz")));
    }

    void damageToOnePipelineLeavesTheRestUsable()
    {
        REQUIRE_CORPUS();
        for (const auto& [file, name] : {std::pair{"qtquick3d-flipped.foz", "435f6037afe129bd"},
                                         {"qtquick3d-truncated.foz", "f3410beb314256d9"}}) {
            const Archive archive = must(readBytes(damagedFile(file)));
            QCOMPARE(namesOf(archive, "status=good").size(), 105);
            QCOMPARE(namesOf(archive, "status=damaged"), QStringList{name});
        }
        QCOMPARE(toList(repairOf(damagedFile("qtquick3d-truncated.foz")).lost), QStringList{"f3410beb314256d9"});

        const Archive published = must(readBytes(damagedFile("texture3d-as-published.foz")));
        QCOMPARE(namesOf(published, "status=good").size(), 1);
        QCOMPARE(codesOf(published.findings), QStringList{"cut_tail"});
    }

    void aZeroedPageCostsOnlyTheRecordsOnIt()
    {
        REQUIRE_CORPUS();
        const Blob damaged = damagedFile("qtquick3d-zeroed-page.foz");
        const Archive archive = must(readBytes(damaged));
        QCOMPARE(codesOf(archive.findings), QStringList{"zeroed_range"});
        QVERIFY(QString::fromStdString(archive.findings[0].message).contains("98304 to 102399"));
        const Place hit = *archive.findings[0].place;
        const auto isWholeRecord = [&](const Region& it) {
            return it.place.offset > 0 && (it.place.end() <= hit.offset || it.place.offset >= hit.end());
        };
        QCOMPARE(std::ranges::count_if(*archive.regions, isWholeRecord), 374);

        QVERIFY(!repairOf(damaged).losesNothing());
        const Archive good = openFile(corpus("foz/qtquick3d.foz"));
        QVERIFY(joined(repairOf(damaged, &good).pieces) == contentOf(corpus("foz/qtquick3d.foz")));
    }

    void whatCannotBeProvedIsLeftOutAndListed()
    {
        const RepairPlan plan = repairOf(sampleWithAHole());
        QVERIFY(toList(plan.lost).contains("glass/window/two-sided/stained"));
        const Archive rest = must(readBytes(joined(plan.pieces)));
        QCOMPARE(codesOf(rest.findings), QStringList());
        QCOMPARE(rest.size() + plan.lost.size(), openFile(sample("emberfall.psoa")).size());
    }

    void theRecipesSourcesSupplyWhatIsLost()
    {
        const Archive sources = openFile(sample("emberfall.pso.json"));
        QVERIFY(joined(repairOf(sampleWithAHole(), &sources).pieces) == contentOf(sample("emberfall.psoa")));
    }

    void anUnrelatedDonorSuppliesNothing()
    {
        const Archive unrelated = openFile(testData("v1/small.psoa"));
        QCOMPARE(repairOf(sampleWithAHole(), &unrelated).lost, repairOf(sampleWithAHole()).lost);
    }

    void neverWritesOverTheDamagedFile()
    {
        const Scratch scratch;
        const Path path = scratch.write("game.psoa", sampleWithAHole());
        Job job;
        const RepairPlan plan = must(planRepair({path, SharedBytes(sampleWithAHole())}, nullptr, job));
        QVERIFY(!commitRepair(plan, {scratch / "./game.psoa", FileKind::archive}, job));
        QVERIFY(contentOf(path) == sampleWithAHole());
    }

    void changedSourcesAndOtherTargetsAreStaleNotCorrupt()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("v1"));
        const Archive baked = openFile(scratch / "small.psoa");
        QVERIFY(checkFreshness(baked, openFile(scratch / "small.pso.json")).empty());

        Blob shader = contentOf(scratch / "count.cs.spv");
        shader[8] ^= 1; // The generator's version.
        scratch.write("count.cs.spv", shader);
        const auto findings = checkFreshness(baked, openFile(scratch / "small.pso.json"));
        QCOMPARE(codesOf(findings), QStringList{"stale_source"});
        QCOMPARE(toList(findings[0].pipelines), (QStringList{"count", "count/slow"}));
        QCOMPARE(checkTarget(baked, "amd-gfx7")->code, Code::wrongTarget);
    }

    void faultCampaign_data()
    {
        QTest::addColumn<QString>("extension");
        QTest::addColumn<bool>("compress");
        QTest::newRow("psoa") << ".psoa" << false;
        QTest::newRow("compressed psoa") << ".psoa" << true;
        QTest::newRow("foz") << ".foz" << false;
    }

    void faultCampaign()
    {
        QFETCH(QString, extension);
        QFETCH(bool, compress);
        const Archive archive = drawingSample();
        for (const FaultTally& tally : damageFile(encoded(archive, extension.toStdString(), compress), 15, 7)) {
            const std::string context = tally.kind + ' ' + tally.firstMiss;
            QVERIFY2(tally.detected == tally.trials && tally.wrongRepairs == 0 && tally.restoredByCopy == tally.trials,
                     context.c_str());
            QVERIFY2(tally.named >= tally.trials - (tally.kind.ends_with("range") ? 2 : 0), context.c_str());
            QVERIFY2(!tally.kind.starts_with("one byte") || tally.restored == tally.trials, context.c_str());
        }
    }
};

KILN_TEST(RepairTest)
#include "repair_test.moc"
