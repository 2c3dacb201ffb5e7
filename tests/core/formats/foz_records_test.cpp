#include "bake/merge.h"
#include "bake/validation.h"
#include "formats/foz/foz.h"
#include "formats/foz/mapping.h"
#include "formats/foz/record_decoder.h"
#include "query/common_state.h"
#include "recipe/derive.h"
#include "recipe/recipe_editor.h"
#include "support/fixtures.h"
#include "support/generator.h"
#include "support/test_main.h"

#include <QJsonObject>

#include <fmt/format.h>
#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

std::string computeRecord(std::string_view key, std::string_view layout, std::string_view more)
{
    return fmt::format(R"({{"version":6,"computePipelines":{{"{}":{{"flags":0,"layout":"{}",{})"
                       R"("stage":{{"flags":0,"stage":32,"module":"00000000000000aa","name":"main"}}}}}}}})",
                       key, layout, more);
}

Result<BakeResult> merged(const std::vector<Path>& paths, const Path& output)
{
    Job job;
    KILN_TRY(const MergePlan planned, planMerge(paths, Preference::neither, mapIfReplaceable, {output}, job));
    return commitBake(planned.plan.value(), job);
}

} // namespace

/// Decoding, copying and reading back the records of a .foz.
class FozRecordsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void recordsThatDifferOnlyInKeysShareTheirStateAndKeepTheirKeys()
    {
        foz::DecoderMemory memory;
        Allowance allowance(foz::expansionLimit, {});
        foz::RecordDecoder decoder(memory, allowance);
        const auto decode = [&](const std::string& text) { return decoder.decode(pso::asBytes(text), 0).value(); };
        // At each alignment of the keys.
        for (std::string spaces; spaces.size() < 16; spaces += ' ') {
            const foz::Decoded first = decode(spaces + computeRecord("0000000000000002", "0000000000000001", ""));
            const foz::Decoded second = decode(spaces + computeRecord("f00000000000000d", "00000000000000aa", ""));
            QCOMPARE(first.content.state(), second.content.state());
            QVERIFY(first.key == 2);
            QVERIFY(second.key == 0xf000'0000'0000'000d);
            QVERIFY((first.content.references.at(1).name() == foz::Name{foz::Tag::pipelineLayout, 1}));
            QVERIFY((second.content.references.at(1).name() == foz::Name{foz::Tag::pipelineLayout, 0xaa}));
        }
        QCOMPARE(decode(computeRecord("0000000000000002", "0000000000000000", "")).content.references.size(), 1U);
        QCOMPARE(decode(computeRecord("0000000000000002", "00000000000000AB", "")).content.references.at(1).key, 0xabU);
    }

    void textThatOnlyLooksLikeAKeyStaysInTheState()
    {
        foz::DecoderMemory memory;
        Allowance allowance(foz::expansionLimit, {});
        foz::RecordDecoder decoder(memory, allowance);
        for (const std::string digits : {"0000000000000001", "0123456789abcdef", "0000000000000003"}) {
            const std::string text =
                computeRecord("0000000000000007", "0000000000000008", fmt::format(R"("stamp":"{}",)", digits));
            const auto pipeline = unpack(decoder.decode(pso::asBytes(text), 0).value().content, PipelineKind::compute);
            QCOMPARE(pipeline.state.group(foz::slotOfPath("stamp")).findExtra("stamp")->json, '"' + digits + '"');
            QCOMPARE(pipeline.layouts, std::vector<foz::Key>{8});
        }
    }

    void aFileThatEndsInItsHeaderOrFirstFrameIsCalledCut()
    {
        Blob file = contentOf(testData("v1/small.foz"));
        for (std::size_t size = 72; size > 0; --size) {
            file.resize(size);
            if (size != 16) // The header alone is an empty archive.
                QCOMPARE(codesOf(must(readBytes(file)).findings), QStringList{"cut_tail"});
        }
    }

    void aMergeRefusesDamageThatNoCrcShows()
    {
        const Scratch scratch;
        const Blob sound = encoded(generateArchive(40), ".foz");
        const Archive archive = must(readBytes(sound));
        const auto isRefused = [&](const Blob& damaged) {
            return errorOf(merged({scratch.write("bad.foz", damaged)}, scratch / "out.foz")).contains("damaged") &&
                   !std::filesystem::exists(scratch / "out.foz");
        };
        for (std::uint64_t at = archive[3].place->offset; at < archive[3].place->offset + foz::Frame::size; ++at) {
            Blob damaged = sound;
            damaged[at] ^= 1;
            QVERIFY2(isRefused(damaged), std::to_string(at).c_str());
        }
        // A record that passes its CRC and has the right name, but makes no sense.
        for (const foz::Tag tag : {foz::Tag::graphics, foz::Tag::module, foz::Tag::pipelineLayout}) {
            const auto& records = foz::Kept::of(archive).records;
            const foz::Record& victim =
                *std::ranges::find(records, tag, [](const foz::Record& each) { return each.name().tag; });
            const std::string json =
                fmt::format(R"({{"version":6,"{}":{{"{}":{{"stages":[{{}}],"setLayouts":[7]}}}}}})", collectionOf(tag),
                            foz::keyText(victim.name().key));
            const SharedBytes senseless(foz::encodeRecord(victim.name(), pso::asBytes(json)));
            QVERIFY(isRefused(patched(sound, {{victim.place.offset, victim.place.size, senseless}})));
        }
    }

    void mergingOverAFileSaysWhatChanged()
    {
        const Scratch scratch;
        const Path own = scratch.write("own.foz", encoded(generateArchive(40), ".foz"));
        const Path more = scratch.write("more.foz", encoded(generateArchive(48), ".foz"));
        const Blob before = contentOf(own);
        const BakeResult report = must(merged({own, more}, own));
        QVERIFY(report.pipelines.total > 40);
        QVERIFY(contentOf(backupPathOf(own)) == before);
        QCOMPARE(report.changes.added.size(), report.pipelines.total - 40);
        QCOMPARE(openFile(own).size(), report.pipelines.total);
    }

    void aRebakeReportsWhatTheFileNowHolds()
    {
        REQUIRE_CORPUS();
        for (const QString& file : jsonOf(corpus("foz/expected.json")).toObject().keys()) {
            const Scratch scratch;
            const Path path = scratch.copy(corpus("foz") / file.toStdString());
            const Project project = openProject(path);
            const Archive& before = project.archive();
            RecipeEditor editor(project);
            for (PipelineIndex i = 0; i < std::min<PipelineIndex>(before.size(), 9); ++i) {
                const std::string& name = before[i].name;
                // A library may lack the state, and can have no variant.
                const bool takesCull = before[i].kind == PipelineKind::graphics && isUsable(before[i].status) &&
                                       whyNoVariant(before, before[i]).empty() &&
                                       overridesFor(before.state(before[i]), settings("raster.cull=both"));
                must(i == 2                     ? editor.remove(std::array{name})
                     : !takesCull || i % 3 == 2 ? editor.rename(name, name + "-renamed")
                     : i % 3 == 0 ? editor.createVariant(name, name + "/new", settings("raster.cull=both"))
                                  : editor.set(name, settings("raster.cull=both")));
            }
            Job job;
            const BakePlan plan = must(planBake(must(editor.finish()), {path}, job));
            const Archive old = openFile(corpus("foz") / file.toStdString());
            const BakeResult report = must(commitBake(plan, job));
            const Archive whole = openFile(path);
            const ArchiveChanges changes = changesBetween(old, whole);
            QVERIFY(changesBetween(whole, *report.written).empty());
            QVERIFY(report.changes.added == changes.added);
            QVERIFY(report.changes.changed == changes.changed);
            QVERIFY(report.changes.removed == changes.removed);
            QCOMPARE(report.pipelines.families, Sharing(whole).counts().families);
            QCOMPARE(report.pipelines.variants, 0U);
            QCOMPARE(report.shaders.unique, Sharing(whole).totals(ComponentKind::shader).unique);
        }
    }

    void aWrongFileIsDiscardedAndAChangedFileIsLeftAlone()
    {
        const Scratch scratch;
        const Path path = scratch.write("game.foz", encoded(generateArchive(40), ".foz"));
        const Project project = openProject(path);
        const Derived derived =
            must(deriveVariants(project, {.base = project.archive()[0].name, .presets = {"x-ray"}}));
        Job job;
        const BakePlan plan = must(planBake(derived.project, {path}, job));
        BakePlan lacking = plan;
        lacking.encoded.pieces.pop_back();
        QVERIFY(errorOf(commitBake(lacking, job)).contains("discarded"));
        BakePlan altered = plan; // In a record that is only copied.
        Blob bytes = joined(plan.encoded.pieces);
        bytes[project.archive()[7].place->end() - 9] ^= 1;
        altered.encoded.pieces = {SharedBytes(bytes)};
        QVERIFY(errorOf(commitBake(altered, job)).contains("discarded"));

        scratch.write("game.foz", pso::asText(contentOf(path)).substr(0, foz::headerSize));
        QCOMPARE(commitBake(plan, job).error().code, Code::changedOnDisk);
        job.files().replace(FileVersion::current(path, FileKind::archive)); // As when the user says to overwrite it.
        QCOMPARE(must(commitBake(plan, job)).changes.added.size(), 41U);
    }
};

KILN_TEST(FozRecordsTest)
#include "foz_records_test.moc"
