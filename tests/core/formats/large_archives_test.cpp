#include "analysis/pipeline_rows.h"
#include "analysis/query.h"
#include "bake/derive.h"
#include "bake/merge.h"
#include "bake/recipe_editor.h"
#include "bake/validation.h"
#include "formats/foz/foz.h"
#include "formats/foz/outliner.h"
#include "formats/foz/pipeline_decoder.h"
#include "formats/psoa/crc_batch.h"
#include "formats/psoa/manifest_crcs.h"
#include "formats/psoa/name_index.h"
#include "model/combine.h"
#include "support/fixtures.h"
#include "support/generator.h"

#include <QJsonObject>
#include <QTest>

#include <fmt/format.h>
#include <numeric>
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

bool areAlike(const Archive& archive, const Sharing& a, const Sharing& b)
{
    const auto sameBits = [](const auto& left, const auto& right) {
        return std::memcmp(&left, &right, sizeof(left)) == 0;
    };
    bool alike = sameBits(a.counts(), b.counts()) && sameBits(a.totals(), b.totals()) &&
                 std::ranges::equal(a.components(), b.components());
    for (ComponentIndex i = 0; i < archive.components.size(); ++i)
        alike = alike && std::ranges::equal(a.users(i), b.users(i));
    for (PipelineIndex i = 0; i < archive.size(); ++i)
        alike = alike && a.family(i) == b.family(i) && (i % 50 != 2 || a.variantsOf(i) == b.variantsOf(i));
    return alike;
}

/// What merging gives the long way round, and with writing alongside: the file and its counts, or the refusal.
std::array<std::string, 2> mergedBothWays(const std::vector<Path>& paths, Preference preference)
{
    const Scratch scratch;
    const BakeOptions options{scratch / "merged.foz"};
    const auto outcomeOf = [&](const Result<BakeReport>& report) {
        if (!report)
            return report.error().message + (std::filesystem::is_empty(scratch.folder()) ? "" : " It left a file.");
        const Blob written = contentOf(options.output);
        std::filesystem::remove(options.output);
        return fmt::format("{} {} {} {}", toString(pso::contentId(written)), report->pipelines.total,
                           report->shaders.unique, report->losses.size());
    };
    Job job;
    const auto bakeIfSettled = [&](const Merger& merger) {
        return requireSettled(merger, preference).and_then([&] { return bake(merger.archive, options, job); });
    };
    const auto reportOf = [&](const BakedMerger& it) {
        return requireSettled(it, preference).map([&] { return it.baked.value(); });
    };
    return {outcomeOf(mergeFiles(paths, preference, Access::map, job).and_then(bakeIfSettled)),
            outcomeOf(mergeAndBake(paths, preference, Access::map, options, job).and_then(reportOf))};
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

    void skimmingTakesASoundPsoaAndNoneWithAWrongBit()
    {
        std::mt19937 random(1);
        for (const bool compress : {false, true}) {
            Blob file = encoded(generateArchive(1200), ".psoa", compress);
            QCOMPARE(skimmed(file), 1200U);
            const std::size_t tablesEnd = must(readBytes(file)).components[0].place->offset;
            for (int trial = 0; trial < 300; ++trial) {
                std::uint8_t& byte = file[random() % (trial % 4 == 0 ? file.size() : tablesEnd)];
                const std::uint8_t right = std::exchange(byte, byte ^ 1U << random() % 8);
                QVERIFY(!skimmed(file));
                byte = right;
            }
        }
    }

    void skimmingTakesChainsOfVariantsUpToTheLimit()
    {
        for (const int depth : {pso::layout::maxVariantDepth, pso::layout::maxVariantDepth + 1}) {
            Archive archive = generateArchive(4);
            for (int step = 1; step < depth; ++step) {
                Pipeline variant = archive.pipelines()[archive.size() - 1];
                variant.name = std::to_string(step);
                variant.base = archive.size() - 1;
                archive.add(variant);
            }
            const Blob file = encoded(archive, ".psoa");
            QCOMPARE(skimmed(file).has_value(), depth == pso::layout::maxVariantDepth);
            QCOMPARE(must(readBytes(file)).findings.empty(), depth == pso::layout::maxVariantDepth);
        }
    }

    void skimmingChecksEachManifest()
    {
        using pso::layout::PipelineRow;
        const Blob file = encoded(m_archive, ".psoa");
        const Place place = must(readBytes(file))[2047].place.value();
        PipelineRow row = PipelineRow::read(Bytes(file).subspan(place.offset));
        row.manifestCrc ^= 1;
        Blob resealed;
        row.appendTo(resealed);
        const Blob changed = patched(file, {{place.offset, place.size, SharedBytes(resealed)}});
        QVERIFY(!skimmed(changed));
        QCOMPARE(must(readBytes(changed))[2047].status, Status::damaged);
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
                QVERIFY(agreesWithDecoder(outliner, json, {record.name().tag, ~record.name().key}, outlined));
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

    void theUsualLinkReadsAsItParses()
    {
        const std::string usual =
            R"({"version":6,"link":{"application":"f93c6e96adcd7946","tag":6,"hash":"496b5275bc97b8f4"}})";
        foz::PayloadReader payloads;
        int taken = 0;
        for (std::size_t at = 0; at < usual.size(); ++at) {
            QVERIFY(!foz::parseUsualLink(usual.substr(0, at)));
            for (const char replacement : std::string_view("07aFg\"} ")) {
                const std::string text = std::string(usual).replace(at, 1, 1, replacement);
                const auto quick = foz::parseUsualLink(text);
                const auto parsed = payloads.parse(pso::asBytes(text));
                QVERIFY(!quick || (parsed && quick->tag == parsed->tag && quick->linkTarget == parsed->linkTarget &&
                                   quick->linkApplication == parsed->linkApplication));
                taken += quick.has_value();
            }
        }
        QVERIFY(taken > 100);
    }

    void writingAlongsideMergesAsTheLongWayDoes()
    {
        const Scratch scratch;
        const Blob first = encoded(generateArchive(40), ".foz");
        const Path overlapping = scratch.write("more.foz", encoded(generateArchive(48), ".foz"));
        const Path sound = scratch.write("sound.foz", first);
        Archive edited = openFile(sound);
        edited[0].components[Slot::blend] = edited[1].components[Slot::blend];
        const Path conflicting = scratch.write("conflicting.foz", encoded(edited, ".foz"));
        std::vector<std::vector<Path>> sets{
            {sound}, {sound, sound}, {sound, overlapping, conflicting}, {sound, sample("emberfall.psoa")}};
        const QStringList captures =
            hasCorpus() ? jsonOf(corpus("foz/expected.json")).toObject().keys() : QStringList();
        for (qsizetype i = 0; i < captures.size(); ++i)
            sets.push_back({corpus("foz") / captures[i].toStdString(), sound,
                            corpus("foz") / captures[(i + 1) % captures.size()].toStdString()});
        for (const auto& paths : sets) {
            for (const Preference preference : {Preference::neither, Preference::last}) {
                const auto [slow, quick] = mergedBothWays(paths, preference);
                QCOMPARE(quick, slow);
            }
        }

        // Every byte of a frame, which no CRC covers, and some of a payload.
        const std::uint64_t record = edited.pipelines()[3].place->offset;
        for (std::uint64_t at = record; at < record + foz::Frame::size + 8; ++at) {
            Blob damaged = first;
            damaged[at] ^= 1;
            const auto [slow, quick] = mergedBothWays({overlapping, scratch.write("bad.foz", damaged)}, {});
            QVERIFY2(quick == slow && quick.find("damaged") != std::string::npos, quick.c_str());
        }

        // A record that passes its CRC and has the right name, but makes no sense.
        for (const foz::Tag tag : {foz::Tag::graphics, foz::Tag::module, foz::Tag::pipelineLayout}) {
            const auto& records = foz::Kept::of(edited).records;
            const foz::Record& victim =
                *std::ranges::find(records, tag, [](const foz::Record& each) { return each.name().tag; });
            const std::string json = fmt::format(R"({{"version":6,"{}":{{"{}":{{"stages":[{{}}]}}}}}})",
                                                 collectionOf(tag), foz::keyText(victim.name().key));
            const SharedBytes senseless(foz::encodeRecord(victim.name(), pso::asBytes(json)));
            const Path path =
                scratch.write("odd.foz", patched(first, {{victim.place.offset, victim.place.size, senseless}}));
            const auto [slow, quick] = mergedBothWays({path}, {});
            QVERIFY2(quick == slow && quick.find("damaged") != std::string::npos, quick.c_str());
        }
    }

    void mergingOverAFileSaysWhatChanged()
    {
        const Scratch scratch;
        const Path own = scratch.write("own.foz", encoded(generateArchive(40), ".foz"));
        const Path more = scratch.write("more.foz", encoded(generateArchive(48), ".foz"));
        const Blob before = contentOf(own);
        Job job;
        const BakedMerger merged = must(mergeAndBake({own, more}, Preference::neither, Access::map, {own}, job));
        QVERIFY(merged.added > 0 && merged.total == 40 + merged.added && contentOf(backupPathOf(own)) == before);
        QCOMPARE(merged.baked->changes.added.size(), merged.added);
        QCOMPARE(openFile(own).size(), merged.total);
    }

    void anExcerptReadsBackAsTheWholeFileDoes()
    {
        REQUIRE_CORPUS();
        int excerpted = 0;
        for (const QString& file : jsonOf(corpus("foz/expected.json")).toObject().keys()) {
            const Scratch scratch;
            const Path path = scratch.copy(corpus("foz") / file.toStdString());
            const Project project = openProject(path);
            const Archive& before = project.archive();
            RecipeEditor editor(project);
            for (PipelineIndex i = 0; i < std::min<PipelineIndex>(before.size(), 9); ++i) {
                const std::string& name = before[i].name;
                std::ignore = i % 3 == 0   ? editor.createVariant(name, name + "/new", settings("raster.cull=both"))
                              : i % 3 == 1 ? editor.set(name, settings("raster.cull=both"))
                              : i == 2     ? editor.remove(std::array{name})
                                           : editor.rename(name, name + "-renamed");
            }
            Job job;
            const auto plan = editor.finish().and_then([&](const Project& it) { return planBake(it, {path}, job); });
            if (!plan || !plan->encoded.excerpt)
                continue;
            ++excerpted;
            const Archive old = openFile(corpus("foz") / file.toStdString());
            const BakeReport report = must(commitBake(*plan, job));
            const Archive whole = openFile(path);
            const ArchiveChanges changes = changesBetween(old, whole);
            QVERIFY(changesBetween(whole, *report.written).empty());
            QVERIFY(report.changes.added == changes.added && report.changes.changed == changes.changed &&
                    report.changes.removed == changes.removed);
            QCOMPARE(report.pipelines.families, Sharing(whole).counts().families);
            QCOMPARE(report.pipelines.variants, 0U);
            QCOMPARE(report.shaders.unique, Sharing(whole).totals(ComponentKind::shader).unique);
        }
        QVERIFY2(excerpted >= 4, std::to_string(excerpted).c_str());
    }

    void aWrongExcerptIsDiscardedAndAChangedFileIsReadAgain()
    {
        const Scratch scratch;
        const Path path = scratch.write("game.foz", encoded(generateArchive(40), ".foz"));
        const Project project = openProject(path);
        const Derived derived =
            must(deriveVariants(project, {.base = project.archive()[0].name, .presets = {"x-ray"}}));
        Job job;
        const BakePlan plan = must(planBake(derived.project, {path}, job));
        BakePlan lacking = plan;
        lacking.encoded.excerpt.value().pieces.pop_back();
        QVERIFY(errorOf(commitBake(lacking, job)).contains("discarded"));

        QVERIFY(plan.previous);
        scratch.write("game.foz", pso::asText(contentOf(path)).substr(0, foz::headerSize));
        QCOMPARE(must(commitBake(plan, job)).changes.added.size(), 41U);
    }

    void namesArriveInOrderHoweverAFileIsCutUp()
    {
        for (const Format* format : {formatNamed("psoa"), formatNamed("foz")}) {
            const SharedBytes file(encoded(generateArchive(200), format->extension));
            QStringList names;
            std::uint64_t position = 0;
            for (std::size_t size = 0; size < file.size();) {
                size = std::min(file.size(), size + size / 8 + 7);
                const EarlyNames more = format->glimpse(file.slice(0, size), position);
                for (std::size_t i = 0; i < more.count; ++i)
                    names.append(QString::fromStdString(more.at(i)));
            }
            QCOMPARE(names, namesOf(must(readBytes(joined(std::array{file})))));
        }
    }

    void sharingOfAnEditIsAsIfWorkedOutAfresh()
    {
        const Sharing original(m_archive);
        std::mt19937 random(1);
        for (int trial = 0; trial < 120; ++trial) {
            Archive edited = m_archive;
            for (int step = 0; step < 3; ++step) {
                const PipelineIndex index = random() % edited.size();
                Pipeline pipeline = edited.pipelines()[index];
                const Slot slot = std::array{Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::ps}[random() % 4];
                pipeline.components[slot] =
                    random() % 2 ? edited.pipelines()[random() % edited.size()].components[slot]
                                 : edited.addComponent(pso::kindOf(slot), SharedBytes(Blob(4, random() % 2)));
                if (random() % 2) {
                    edited[index] = pipeline;
                } else {
                    pipeline.name = fmt::format("added{}", step);
                    pipeline.base = random() % 4 ? index : noPipeline;
                    edited.add(pipeline);
                }
            }
            if (trial % 10 == 0)
                edited.removeIf([](PipelineIndex index) { return index == 4003; });
            QVERIFY(areAlike(edited, Sharing(edited, m_archive, original), Sharing(edited)));
        }
    }

    void sortingByKeysIsAStableSort()
    {
        std::mt19937_64 random(1);
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<std::uint64_t> keys(random() % 300);
            const std::uint64_t varying = random() >> random() % 64 << random() % 64;
            std::ranges::generate(keys, [&] { return ~(random() & varying); });
            std::vector<std::uint32_t> items(keys.size());
            std::iota(items.begin(), items.end(), 0);
            std::vector<std::uint32_t> expected = items;
            std::ranges::stable_sort(expected, {}, [&](std::uint32_t item) { return keys[item]; });
            sortByKeys(items, keys);
            QCOMPARE(items, expected);
        }
    }

    void anEditLeavesOtherCopiesAloneAndSharesTheRest()
    {
        Archive edited = m_archive;
        edited.rename(4999, "renamed");
        QVERIFY(m_archive.find("renamed") == noPipeline && edited.find("renamed") == 4999);
        QCOMPARE(edited.find(m_archive[4999].name), noPipeline);
        QCOMPARE(&edited.pipelines()[0], &m_archive[0]);

        const SharedBytes bytes(Blob(8, 1));
        const ComponentIndex added = edited.addComponent(ComponentKind::shader, bytes);
        edited.components.edit(0).isLoose = !m_archive.components[0].isLoose;
        QVERIFY(edited.components[0].isLoose != m_archive.components[0].isLoose);
        QVERIFY(!m_archive.components.find(edited.components[added].id));
        Archive again = edited;
        QCOMPARE(again.addComponent(ComponentKind::shader, bytes), added);
        QCOMPARE(again.components.add(m_archive.components[1]), 1U);
        QCOMPARE(again.find("renamed"), 4999U);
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
