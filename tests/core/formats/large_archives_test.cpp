#include "analysis/pipeline_rows.h"
#include "analysis/query.h"
#include "bake/derive.h"
#include "formats/foz/foz.h"
#include "formats/foz/outliner.h"
#include "formats/foz/pipeline_decoder.h"
#include "formats/psoa/manifest_crcs.h"
#include "formats/psoa/name_index.h"
#include "model/combine.h"
#include "support/fixtures.h"
#include "support/generator.h"

#include <QJsonObject>
#include <QTest>

#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

bool areAlike(const Archive& a, const Archive& b)
{
    return std::ranges::equal(a.pipelines(), b.pipelines(), [&](const Pipeline& left, const Pipeline& right) {
        return left.name == right.name && left.base == right.base && left.status == right.status &&
               left.place == right.place && left.checksum.computed == right.checksum.computed &&
               sameComponents(a, left, b, right) && a.overrides(left) == b.overrides(right);
    });
}

/// True unless the outliner takes the text and reads it otherwise than the decoder does.
bool agreesWithDecoder(foz::Outliner& outliner, Bytes json, const foz::Name& name, int& outlined)
{
    const foz::Outline* outline = outliner.outline(json, name);
    if (!outline)
        return true;
    ++outlined;
    foz::PayloadReader payloads;
    const auto payload = payloads.parse(json);
    const auto decoded = payload ? decodePipeline(*payload) : std::nullopt;
    return decoded && payload->key == name.key && decoded->modules == outline->modules &&
           decoded->renderPass == outline->renderPass &&
           decoded->layouts == std::vector<foz::Key>(outline->layout ? 1 : 0, outline->layout) &&
           std::ranges::all_of(pso::allSlots, [&](Slot slot) {
               const State& group = decoded->state.group(slot);
               return !pso::holdsState(slot) ||
                      pso::sameBytes((*outline->groups)[slot]->encoded.view(), group.empty() ? Blob() : group.encode());
           });
}

} // namespace

/// The short cuts that make large files fast give what the long way round gives.
class LargeArchivesTest : public QObject {
    Q_OBJECT

    const Archive m_archive = generateArchive(5000);

private Q_SLOTS:
    void cleanup() { qunsetenv("PSOKILN_THREADS"); }

    void anyNumberOfThreadsGivesTheSame_data()
    {
        QTest::addColumn<QByteArray>("extension");
        QTest::newRow("psoa") << QByteArray(".psoa");
        QTest::newRow("foz") << QByteArray(".foz");
    }

    void anyNumberOfThreadsGivesTheSame()
    {
        QFETCH(const QByteArray, extension);
        const Scratch scratch;
        const auto resultsWith = [&](const char* threads) {
            qputenv("PSOKILN_THREADS", threads);
            const Path path = scratch / (threads + extension).toStdString();
            const BakeReport report = must(bakeTo(generateArchive(2500), path));
            const Archive archive = openFile(path);
            return std::tuple(contentOf(path), encoded(archive, ".psoa", true), namesOf(archive, "fill=wireframe"),
                              report.pipelines.families);
        };
        const auto alone = resultsWith("1");
        QCOMPARE(std::get<2>(alone).size(), 625);
        QVERIFY(resultsWith("5") == alone);
    }

    void aSoundPsoaReadsAsItDoesUnderDiagnosis()
    {
        Blob file = encoded(m_archive, ".psoa");
        const Archive sound = must(readBytes(file));
        file.push_back(0);
        const Archive diagnosed = must(readBytes(file));
        QCOMPARE(codesOf(diagnosed.findings), QStringList{"trailing_bytes"});
        QVERIFY(sound.findings.empty() && areAlike(sound, diagnosed));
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
            std::vector<std::uint32_t> hashes(names.size());
            std::ranges::transform(names, hashes.begin(), pso::layout::nameHash);
            Job job;
            return must(psoa::isSoundNameIndex(
                index, hashes, [&](PipelineIndex a, PipelineIndex b) { return names[a] == names[b]; }, job));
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
        edited[2000].components[Slot::blend] = m_archive[2001].components[Slot::blend];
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

    void outliningAgreesWithDecodingEvenOnMangledText()
    {
        REQUIRE_CORPUS();
        foz::Outliner outliner;
        foz::PayloadReader payloads;
        std::mt19937 random(1);
        int outlined = 0;
        int mangled = 0;
        for (const QString& file : jsonOf(corpus("foz/expected.json")).toObject().keys()) {
            const Archive archive = openFile(corpus("foz") / file.toStdString());
            for (const foz::Record& record : foz::Kept::of(archive).records) {
                const Bytes json = payloads.decode(record.stored(archive.files).view(), record.frame.decodedSize);
                QVERIFY(agreesWithDecoder(outliner, json, record.name(), outlined));
                for (int trial = 0; trial < 10 && isPipeline(record.name().tag); ++trial) {
                    constexpr std::string_view likely = "0123456789{}[],:\" a";
                    Blob changed(json.begin(), json.end());
                    changed[random() % changed.size()] = likely[random() % likely.size()];
                    QVERIFY2(agreesWithDecoder(outliner, changed, record.name(), mangled),
                             std::string(pso::asText(changed)).c_str());
                }
            }
        }
        QVERIFY(outlined > 250 && mangled > 250);
    }

    void anEditLeavesOtherCopiesAloneAndSharesTheRest()
    {
        Archive edited = m_archive;
        edited.rename(4999, "renamed");
        QVERIFY(m_archive.find("renamed") == noPipeline && edited.find("renamed") == 4999);
        QCOMPARE(edited.find(m_archive[4999].name), noPipeline);
        QCOMPARE(&edited.pipelines()[0], &m_archive[0]);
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

    void rowsPutVariantsUnderTheirBasesInAnyOrder()
    {
        const Sharing sharing(m_archive);
        std::vector<PipelineIndex> shown = orderByName(m_archive);
        QVERIFY(std::ranges::is_sorted(shown, {}, [&](PipelineIndex i) { return m_archive[i].name; }));
        std::ranges::shuffle(shown, std::mt19937(1));
        const PipelineRows rows(m_archive, sharing, shown, Grouping::base);
        QCOMPARE(rows.rows().size(), shown.size());
        for (PipelineIndex i = 0; i < m_archive.size(); ++i)
            QVERIFY(!m_archive[i].isVariant() || rows.rowOf(i) == rows.rowOf(m_archive[i].base).value() + 1);
        QCOMPARE(PipelineRows(m_archive, sharing, shown, Grouping::family).rows().size(),
                 shown.size() + sharing.counts().families);
    }
};

QTEST_GUILESS_MAIN(LargeArchivesTest)
#include "large_archives_test.moc"
