#include "base/wording.h"
#include "formats/unreal/mapping.h"
#include "formats/unreal/unreal.h"
#include "model/combine.h"
#include "state/field_diff.h"

namespace psokiln::unreal {
namespace {

Result<> checkAlike(const Archive& archive, const Kept& kept)
{
    const auto& [firstFile, first] = *kept.headers.begin();
    for (const auto& [file, header] : kept.headers) {
        const auto refuse = [&, other = file, one = firstFile](std::string_view what, const auto& ours,
                                                               const auto& theirs) {
            return withAdvice(fail(Code::cannotConvert, "{} has {} {}, and {} has {}. One cache cannot hold both.",
                                   archive.files[one].name(), what, ours, archive.files[other].name(), theirs),
                              "Merge only the recordings of one build and one platform.");
        };
        if (header.version != first.version)
            return refuse("format version", first.version, header.version);
        if (header.platform != first.platform)
            return refuse("the platform", first.describePlatform(), header.describePlatform());
        if (header.gameVersion != first.gameVersion)
            return refuse("game version", first.gameVersion, header.gameVersion);
    }
    return {};
}

/// Copies the records that are unchanged, and encodes the others from the record that they go back to.
class CacheWriter {
public:
    CacheWriter(const Archive& archive, const Kept& kept)
        : m_archive(archive), m_kept(kept), m_file(kept.headers.begin()->first), m_header(kept.headers.begin()->second)
    {
    }

    Result<Encoded> run(const WriteOptions& options, Job& job)
    {
        std::vector<PipelineIndex> changed;
        for (PipelineIndex i = 0; i < m_archive.size(); ++i) {
            KILN_CHECK(job.advance("Copying records", i, m_archive.size()));
            const Kept::Origin* origin = m_kept.originOf(m_archive[i]);
            if (origin && origin->fingerprint == keyOfSlots(m_archive, m_archive[i], everySlot))
                KILN_CHECK(add(i, copyOf(origin->entry)));
            else
                changed.push_back(i);
        }
        const std::size_t copied = m_entries.size();
        for (const PipelineIndex i : changed)
            KILN_CHECK(encode(i).and_then([&](NewEntry entry) { return add(i, std::move(entry)); }));

        const bool onlyDrops = m_kept.headers.size() == 1 && m_entries.size() == copied;
        if (!onlyDrops)
            m_header.sortOrder = 0;
        const bool isUntouched =
            onlyDrops && copied == m_kept.origins.size() && !options.prune && !anyDamage(m_archive.findings);
        m_encoded.pieces = isUntouched ? std::vector{m_archive.files[m_file].bytes} : encodeCache(m_header, m_entries);
        m_encoded.lose(m_encoded.names.size(), "pipeline",
                       "An Unreal cache has no names or bases: {} will be listed by key.");
        return std::move(m_encoded);
    }

private:
    NewEntry copyOf(const Entry& entry) const
    {
        const Place& at = entry.record;
        return {entry.key,
                m_archive.files[at.file].bytes.slice(at.offset, at.size),
                entry.usage.value_or(Usage()),
                {at.file, at.offset}};
    }

    /// A variant that an earlier bake wrote is there already, under its key.
    Result<> add(PipelineIndex index, NewEntry entry)
    {
        const std::string& name = m_archive[index].name;
        m_encoded.names.note(m_archive[index], std::to_string(entry.key));
        const std::uint32_t same =
            m_byKey.find(entry.key, [&](std::uint32_t i) { return m_entries[i].key == entry.key; });
        if (same == HashIndex::none) {
            m_byKey.add(entry.key, static_cast<std::uint32_t>(m_entries.size()));
            m_entries.push_back(std::move(entry));
            return {};
        }
        const auto shadersIn = [&](const NewEntry& it) { return recordIn(it).usedHashes(m_header.layout); };
        if (shadersIn(entry) != shadersIn(m_entries[same]))
            return refusal(fmt::format("{} would get the key {}, which another pipeline has.", name, entry.key));
        return {};
    }

    Record recordIn(const NewEntry& entry) const
    {
        pso::ByteReader in(entry.record.view());
        return Record::read(in, m_header.layout).value();
    }

    static tl::unexpected<Error> refusal(std::string message)
    {
        return withAdvice(fail(Code::cannotConvert, std::move(message)), "Change it, or leave it out.");
    }

    Result<NewEntry> encode(PipelineIndex index) const
    {
        const Pipeline& pipeline = m_archive[index];
        const Kept::Origin* origin = m_kept.originOf(m_archive.rootOf(pipeline));
        if (!origin)
            return refusal(fmt::format("{} goes back to no record of an Unreal cache.", pipeline.name));
        NewEntry entry = copyOf(origin->entry);
        const Record record = recordIn(entry);
        const Layout& layout = m_header.layout;
        if (record.key(layout) != entry.key || record.hasUnprovenKey())
            return refusal(fmt::format(
                "The key of {} cannot be worked out for certain, so the engine might not find it.", pipeline.name));

        Record result = record;
        encodeState(m_archive.state(pipeline), result, layout);
        for (const FieldPair& pair :
             diffFields(decodeState(result, layout), m_archive.state(pipeline), Comparison::effect)) {
            if (pso::isDerivable(PipelineKind::graphics, pair.to.slot))
                return refusal(fmt::format("An Unreal cache cannot hold {}={} as {} has it.", pair.to.path,
                                           pair.to.text(), pipeline.name));
        }
        // A variant has not been used yet, but is for the same levels as its base.
        const Usage usage =
            pipeline.isVariant() ? Usage{.mask = entry.usage.mask, .lastUsed = entry.usage.lastUsed} : entry.usage;
        return NewEntry{result.key(layout), SharedBytes(result.encode(layout)), usage, {UINT32_MAX, 0}};
    }

    const Archive& m_archive;
    const Kept& m_kept;
    std::uint32_t m_file;
    Header m_header;
    std::vector<NewEntry> m_entries;
    HashIndex m_byKey;
    Encoded m_encoded;
};

} // namespace

Result<Encoded> write(const Archive& archive, const WriteOptions& options, Job& job)
{
    const Kept* kept = archive.dataOf<Kept>(format.name);
    if (!kept || kept->headers.empty() || archive.format() != format.name)
        return withAdvice(fail(Code::cannotConvert, "An Unreal cache can be written only from Unreal caches."),
                          "Record one by running the game with -logPSO.");
    KILN_CHECK(checkAlike(archive, *kept));
    return CacheWriter(archive, *kept).run(options, job);
}

} // namespace psokiln::unreal
