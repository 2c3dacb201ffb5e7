#include "formats/psoa/crc_batch.h"
#include "formats/psoa/manifest_crcs.h"
#include "formats/psoa/name_index.h"
#include "recipe/derive.h"
#include "support/fixtures.h"
#include "support/generator.h"
#include "support/test_main.h"

#include <psokiln/pso/archive_view.h>
#include <psokiln/pso/pipeline.h>

#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

using pso::layout::PipelineDetails;
using pso::layout::PipelineRow;

/// The file with one pipeline's row and list changed, and their CRCs made right again. The list keeps its length.
Blob resealed(const Blob& file, PipelineIndex pipeline,
              const std::function<void(PipelineRow&, PipelineDetails&)>& change)
{
    using namespace pso::layout;
    const Header header = Header::read(file);
    const Directory directory =
        Directory::read(header, Bytes(file).subspan(Header::size, header.sectionCount * Section::size)).value();
    const std::uint64_t rowOffset = directory.pipelines().offset + pipeline * PipelineRow::size;
    PipelineRow row = PipelineRow::read(Bytes(file).subspan(rowOffset));
    const std::uint64_t listOffset = directory.details().offset + row.detailsOffset;
    PipelineDetails details = PipelineDetails::read(Bytes(file).subspan(listOffset)).value();
    change(row, details);
    Blob list;
    details.appendTo(list);
    row.detailsCrc = pso::crc32(list);
    Blob sealed;
    row.appendTo(sealed);
    return patched(file,
                   {{rowOffset, sealed.size(), SharedBytes(sealed)}, {listOffset, list.size(), SharedBytes(list)}});
}

bool loadsInAnEngine(Bytes file, PipelineIndex pipeline)
{
    const auto view = must(pso::ArchiveView::open(file));
    const auto stored = view.locate(pipeline);
    return stored && pso::BorrowingPipeline::deserialize(stored->manifest, stored->locations, view.target());
}

} // namespace

/// The tables of a .psoa with several blocks of rows.
class PsoaTablesTest : public QObject {
    Q_OBJECT

    const Archive m_archive = generateArchive(5000);

private Q_SLOTS:
    void anyWrongBitIsFoundAndPutRight()
    {
        std::mt19937 random(1);
        for (const bool compress : {false, true}) {
            const Blob sound = encoded(generateArchive(2400), ".psoa", compress);
            const Archive whole = must(readBytes(sound));
            QVERIFY(whole.findings.empty());
            for (int trial = 0; trial < 150; ++trial) {
                Blob file = sound;
                file[random() % (trial % 4 == 0 ? file.size() : whole.components[0].place->offset)] ^= 1U
                                                                                                       << random() % 8;
                const Archive damaged = must(readBytes(file));
                QCOMPARE(damaged.findings.size(), 1U);
                QVERIFY(patched(file, damaged.findings[0].patches) == sound);
                QCOMPARE(damaged.findings[0].pipelines.size(),
                         std::size_t(std::ranges::count(damaged.pipelines(), Status::damaged, &Pipeline::status)));
            }
        }
    }

    void chainsOfVariantsAreReadUpToTheLimit()
    {
        for (const int depth : {pso::layout::maxVariantDepth, pso::layout::maxVariantDepth + 1}) {
            Archive archive = generateArchive(4);
            for (int step = 1; step < depth; ++step) {
                Pipeline variant = archive[archive.size() - 1];
                variant.name = std::to_string(step);
                variant.base = archive.size() - 1;
                archive.add(variant);
            }
            const Blob file = encoded(archive, ".psoa");
            const bool isAllowed = depth == pso::layout::maxVariantDepth;
            QCOMPARE(codesOf(must(readBytes(file)).findings), isAllowed ? QStringList() : QStringList{"missing_base"});
            QCOMPARE(loadsInAnEngine(file, archive.size() - 1), isAllowed);
        }
    }

    void theToolAndAnEngineRefuseTheSameLists()
    {
        const Blob file = encoded(m_archive, ".psoa");
        constexpr PipelineIndex base = 2046; // Its variant follows it.
        const std::function<void(PipelineRow&, PipelineDetails&)> changes[] = {
            [](PipelineRow& row, PipelineDetails&) { row.manifestCrc ^= 1; },
            [](PipelineRow&, PipelineDetails& list) { list.uses[1].role = pso::slotCount; },
            [](PipelineRow&, PipelineDetails& list) { list.uses[1] = list.uses[0]; },
            [](PipelineRow&, PipelineDetails& list) { list.uses[1].component = 0x7fff'ffff; },
        };
        QVERIFY(loadsInAnEngine(resealed(file, base, [](PipelineRow&, PipelineDetails&) {}), base));
        for (const auto& change : changes) {
            const Blob changed = resealed(file, base, change);
            const Archive archive = must(readBytes(changed));
            QCOMPARE(codesOf(archive.findings), QStringList{"unreadable_record"});
            QCOMPARE(archive.findings[0].pipelines, (std::vector{m_archive[base].name, m_archive[base + 1].name}));
            QVERIFY(!loadsInAnEngine(changed, base));
        }
    }

    void aListNamesEachRoleOnceExceptAttachedShaders()
    {
        const auto parses = [](std::vector<PipelineDetails::Use> uses) {
            Blob list;
            PipelineDetails{"name", std::move(uses)}.appendTo(list);
            return pso::layout::ComponentList::parse(list).has_value();
        };
        for (int number = 0; number < 256; ++number) {
            const auto role = static_cast<std::uint8_t>(number);
            QCOMPARE(parses({{role, 1}}), role < pso::slotCount || role >= PipelineDetails::overridesRole);
            QCOMPARE(parses({{role, 1}, {role, 2}}), role == PipelineDetails::attachedRole);
        }
    }

    void aCycleOfBasesDamagesOnlyItsMembers()
    {
        const Blob changed =
            resealed(encoded(m_archive, ".psoa"), 2, [](PipelineRow& row, PipelineDetails&) { row.base = 3; });
        const Archive archive = must(readBytes(changed));
        QCOMPARE(namesOf(archive, "status=damaged"), namesOf(m_archive).mid(2, 2));
        QVERIFY(!archive[2].isVariant());
        QVERIFY(!archive[3].isVariant());
    }

    void aBatchOfCrcsHoldsOnlyIfEachDoes()
    {
        std::mt19937 random(1);
        for (int trial = 0; trial < 400; ++trial) {
            psoa::CrcBatch batch;
            const std::size_t count = 1 + random() % 200;
            const std::size_t wrong = random() % (2 * count);
            for (std::size_t i = 0; i < count; ++i) {
                Blob record(random() % (i == 50 ? 40'000 : i % 2 ? 6 : 300));
                std::ranges::generate(record, std::ref(random));
                batch.add(record, pso::crc32(record) ^ (i == wrong ? 1U << random() % 32 : 0));
            }
            QCOMPARE(batch.allHold(), wrong >= count);
        }
    }

    void combinedCrcsAreThoseOfTheManifests()
    {
        std::mt19937 random(1);
        const psoa::ManifestCrcs crcs(m_archive);
        for (int trial = 0; trial < 2000; ++trial) {
            Pipeline pipeline{.kind = static_cast<PipelineKind>(random() % 3), .api = static_cast<Api>(random() % 3)};
            for (ComponentIndex& component : pipeline.components)
                component = random() % 2 ? random() % m_archive.components.size() : noComponent;
            QCOMPARE(crcs.of(pipeline), m_archive.manifest(pipeline).crc);
        }
    }

    void aNameIndexIsSoundOnlyAsItWouldBeBuilt()
    {
        using pso::layout::NameBucket;
        std::mt19937 random(1);
        std::vector<std::string_view> names(400);
        const auto isSound = [&](Bytes index) {
            psoa::NameSum sum;
            for (PipelineIndex i = 0; i < names.size(); ++i)
                sum.add({pso::layout::nameHash(names[i]), i});
            Job job;
            return must(psoa::isSoundNameIndex(
                index, sum, [&](PipelineIndex a, PipelineIndex b) { return names[a] == names[b]; }, job));
        };
        for (int trial = 0; trial < 2000; ++trial) {
            for (PipelineIndex next = random() % 4000; std::string_view & name : names)
                name = m_archive[next++].name;
            const Blob built = pso::layout::buildNameIndex(names);
            QVERIFY(isSound(built));

            // Exchanges or copies an entry between neighbours, or miscounts, and makes the CRCs right again.
            const std::size_t at = random() % (built.size() / NameBucket::size - 1) * NameBucket::size;
            std::array buckets{NameBucket::read(Bytes(built).subspan(at)),
                               NameBucket::read(Bytes(built).subspan(at + NameBucket::size))};
            const auto anyEntry = [&]() -> auto& {
                return buckets[random() % 2].entries[random() % NameBucket::capacity];
            };
            if (trial % 3 == 0)
                std::swap(anyEntry(), anyEntry());
            else if (trial % 3 == 1)
                anyEntry() = anyEntry();
            else
                buckets[0].count = random() % 9;
            Blob sealed;
            for (const NameBucket& bucket : buckets)
                bucket.appendTo(sealed);
            const Blob changed = patched(built, {{at, sealed.size(), SharedBytes(sealed)}});
            QCOMPARE(isSound(changed), changed == built);

            names[random() % 200] = names[200 + random() % 200];
            QVERIFY(!isSound(pso::layout::buildNameIndex(names)));
        }
    }

    void aRebakeNamesWhatChangedWhetherOrNotTheOldFileIsSound()
    {
        Archive edited = m_archive;
        edited.rename(4000, "renamed");
        edited.edit(2000).components[Slot::blend] = m_archive[2001].components[Slot::blend];
        for (const std::size_t trailingBytes : {0, 1}) {
            const Scratch scratch;
            Blob old = encoded(m_archive, ".psoa");
            old.resize(old.size() + trailingBytes);
            const ArchiveChanges changes = must(bakeTo(edited, scratch.write("game.psoa", old))).changes;
            QCOMPARE(changes.added, std::vector<std::string>{"renamed"});
            QCOMPARE(changes.removed, std::vector{m_archive[4000].name});
            QCOMPARE(changes.changed, std::vector{m_archive[2000].name});
        }
    }

    void aNewVariantLeavesEveryComponentInItsPlace()
    {
        const Scratch scratch;
        const Project project = openProject(scratch.write("game.psoa", encoded(m_archive, ".psoa")));
        const Archive& before = project.archive();
        const Archive after = must(readBytes(encoded(
            must(deriveVariants(project, {.base = before[0].name, .presets = {"x-ray"}})).project.archive(), ".psoa")));
        const auto dataOf = [&](const Archive& archive) {
            const std::uint64_t start = archive.components[0].place->offset;
            return archive.files[0].bytes.view().subspan(
                start, archive.components[before.components.size() - 1].place->end() - start);
        };
        QVERIFY(pso::sameBytes(dataOf(before), dataOf(after)));
    }
};

KILN_TEST(PsoaTablesTest)
#include "psoa_tables_test.moc"
