#include "integrity/explain.h"
#include "support/faults.h"
#include "support/fixtures.h"
#include "support/test_main.h"

using namespace psokiln;
using namespace psokiln::test;

class ExplainTest : public QObject {
    Q_OBJECT

    Explanation explainWith(const std::function<void(const Scratch&)>& tamper) const
    {
        const Scratch scratch;
        const Pipeline& rock = pipelineOf(m_archive, "opaque/rock");
        Job job;
        must(extractBlobs(m_archive, rock, scratch.folder(), job));
        tamper(scratch);
        return must(explain(m_archive, rock, must(readBlobs(scratch.folder()))));
    }

    Blob blobOf(std::string_view pipeline, Slot slot) const
    {
        return joined({&must(blobsOf(m_archive, pipelineOf(m_archive, pipeline))).components[slot], 1});
    }

    const Archive m_archive = openFile(sample("emberfall.psoa"));

private Q_SLOTS:
    void extractedBlobsLoad()
    {
        const Explanation explanation =
            explainWith([](const Scratch& folder) { folder.write("notes.txt", "From the dev kit."); });
        QCOMPARE(explanation.deserializeError, "");
        QVERIFY(explanation.findings.empty());
        QCOMPARE(toList(explanation.otherFiles), QStringList{"notes.txt"});
    }

    void namesTheOwnerOfAForeignComponentAndItsFields()
    {
        const Explanation explanation = explainWith([&](const Scratch& folder) {
            folder.write("rasterizer.bin", blobOf("opaque/rock/wireframe", Slot::rasterizer));
        });
        QVERIFY(explanation.deserializeError.find("rasterizer") != std::string::npos);
        QVERIFY(explanation.findings.at(0).message.find("opaque/rock/wireframe") != std::string::npos);
        const auto verdict = std::ranges::find(explanation.verdicts, Slot::rasterizer, &SlotVerdict::slot);
        QCOMPARE(verdict->fields.at(0).to.path, "raster.fill");
    }

    void tellsApartWaysToMisreadABlob()
    {
        const Blob shader = blobOf("opaque/rock", Slot::ps);
        const auto codesWith = [&](const Blob& supplied) {
            return codesOf(explainWith([&](const Scratch& folder) { folder.write("ps.bin", supplied); }).findings)
                .join(' ');
        };
        QCOMPARE(codesWith({shader.begin(), shader.end() - 12}), "cut_tail");
        QCOMPARE(codesWith(patched(shader, {{shader.size(), 0, SharedBytes(Blob(60))}})), "trailing_bytes");
        QCOMPARE(codesWith(withCrLf(shader)), "line_endings");
        QCOMPARE(codesWith(Blob(77, 3)), "unknown_component");
    }

    void judgesTheManifestToo()
    {
        QCOMPARE(codesOf(explainWith([](const Scratch& folder) { folder.write("manifest.bin", "PSOM?"); }).findings),
                 QStringList{"damaged_manifest"});
    }

    void namesEveryFaultOfTheCampaign()
    {
        for (const FaultTally& tally : damageBlobs(m_archive, 40, 11))
            QVERIFY2(tally.named == tally.trials, (tally.kind + ' ' + tally.firstMiss).c_str());
    }

    void willNotExtractAmongAnotherPipelinesBlobs()
    {
        const Scratch scratch;
        Job job;
        must(extractBlobs(m_archive, pipelineOf(m_archive, "opaque/rock"), scratch.folder(), job));
        QVERIFY(errorOf(extractBlobs(m_archive, pipelineOf(m_archive, "compute/cull"), scratch.folder(), job))
                    .contains("empty folder"));
    }
};

KILN_TEST(ExplainTest)
#include "explain_test.moc"
