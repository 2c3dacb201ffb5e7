#include "formats/psoa/sound_pipelines.h"

#include "formats/psoa/manifest_crcs.h"
#include "formats/psoa/name_index.h"
#include "model/parallel.h"

namespace psokiln::psoa {
namespace {

using namespace layout;

class SoundTables {
public:
    SoundTables(const Directory& directory, const ReadComponents& components, const Archive& archive)
        : m_archive(archive),
          m_byRow(components.rows.size()),
          m_crcs(archive),
          m_tableOffset(directory.pipelines().offset),
          m_rows(bytesOf(directory.pipelines())),
          m_details(bytesOf(directory.details())),
          m_names(bytesOf(directory.names()))
    {
        std::ranges::transform(components.rows, m_byRow.begin(), &ReadComponents::Entry::index);
    }

    std::size_t size() const { return m_rows.size() / PipelineRow::size; }

    /// Calls `take` on every core, for one pipeline after another of a block. False if anything is wrong, or if it says
    /// so.
    Result<bool> readAll(Job& job, const auto& take) const
    {
        std::vector<std::uint32_t> hashes(size());
        KILN_TRY(const bool areSound, allBlocks(size(), "Checking pipelines", job, [&](const Block& block) {
                     PipelineDetails scratch;
                     Pipeline pipeline;
                     for (auto i = static_cast<PipelineIndex>(block.first); i < block.end; ++i) {
                         if (!read(i, pipeline, scratch) || !take(block, i, pipeline))
                             return false;
                         hashes[i] = nameHash(pipeline.name);
                     }
                     return true;
                 }));
        const auto nameOf = [&](PipelineIndex index) { return pso::ByteReader(detailsOf(rowAt(index))).text(); };
        const auto haveOneName = [&](PipelineIndex a, PipelineIndex b) { return nameOf(a) == nameOf(b); };
        return areSound ? isSoundNameIndex(m_names, hashes, haveOneName, job) : false;
    }

private:
    bool read(std::size_t index, Pipeline& pipeline, PipelineDetails& scratch) const
    {
        pipeline.components = noComponents;
        const PipelineRow row = rowAt(index);
        const PipelineRow before = index > 0 ? rowAt(index - 1) : PipelineRow();
        if (!isSealed(m_rows.subspan(index * PipelineRow::size, PipelineRow::size)) || !row.hasKnownKinds() ||
            row.detailsOffset < before.detailsOffset + before.detailsSize ||
            pso::crc32(detailsOf(row)) != row.detailsCrc || !applyUses(row, pipeline, scratch, 0))
            return false;
        pipeline.name.swap(scratch.name);
        pipeline.kind = row.kind;
        pipeline.api = row.api;
        pipeline.base = row.base;
        pipeline.place = Place{m_tableOffset + index * PipelineRow::size, PipelineRow::size};
        pipeline.checksum = {row.manifestCrc, m_crcs.of(pipeline)};
        return pipeline.checksum.stored == pipeline.checksum.computed;
    }

    Bytes bytesOf(const Section& section) const
    {
        return m_archive.files[0].bytes.view().subspan(section.offset, section.length);
    }
    PipelineRow rowAt(std::size_t index) const { return PipelineRow::read(m_rows.subspan(index * PipelineRow::size)); }
    Bytes detailsOf(const PipelineRow& row) const
    {
        return pso::ByteReader(m_details, row.detailsOffset).take(row.detailsSize);
    }

    /// A base is read again for each of its variants, so that no thread waits for another.
    bool applyUses(const PipelineRow& row, Pipeline& pipeline, PipelineDetails& details, int depth) const
    {
        if (row.base != noBase && (row.base >= size() || depth == maxVariantDepth ||
                                   !applyUses(rowAt(row.base), pipeline, details, depth + 1)))
            return false;
        pipeline.overrides = noComponent;
        pipeline.attached.clear();
        return details.readFrom(detailsOf(row)) &&
               std::ranges::all_of(details.uses, [&](const PipelineDetails::Use& use) {
                   const bool isListed = use.component < m_byRow.size();
                   return (isListed || use.emptiesSlot()) &&
                          giveRole(pipeline, use.role, isListed ? m_byRow[use.component] : noComponent);
               });
    }

    const Archive& m_archive;
    std::vector<ComponentIndex> m_byRow;
    ManifestCrcs m_crcs;
    std::uint64_t m_tableOffset;
    Bytes m_rows;
    Bytes m_details;
    Bytes m_names;
};

} // namespace

Result<bool> readSoundPipelines(const Directory& directory, const ReadComponents& components, Archive& archive,
                                Job& job)
{
    static_assert(blockSize == ChunkedVector<Pipeline>::chunkSize);
    const SoundTables tables(directory, components, archive);
    std::vector<std::vector<Pipeline>> chunks(blockCount(tables.size()));
    KILN_TRY(const bool isSound, tables.readAll(job, [&](const Block& block, PipelineIndex, const Pipeline& pipeline) {
        chunks[block.number].reserve(block.size());
        chunks[block.number].push_back(pipeline);
        return true;
    }));
    if (isSound)
        archive.assign(ChunkedVector<Pipeline>(std::move(chunks)));
    return isSound;
}

Result<bool> skimSoundPipelines(const Directory& directory, const ReadComponents& components, const Archive& archive,
                                const PipelineVisitor& visit, Job& job)
{
    return SoundTables(directory, components, archive)
        .readAll(job, [&](const Block&, PipelineIndex index, const Pipeline& pipeline) {
            return visit(archive, index, pipeline);
        });
}

} // namespace psokiln::psoa
