#include "formats/psoa/sound_pipelines.h"

#include "formats/psoa/manifest_crcs.h"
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

    bool read(std::size_t index, Pipeline& pipeline, PipelineDetails& scratch) const
    {
        const PipelineRow row = rowAt(index);
        const PipelineRow before = index > 0 ? rowAt(index - 1) : PipelineRow();
        if (!isSealed(m_rows.subspan(index * PipelineRow::size, PipelineRow::size)) || !row.hasKnownKinds() ||
            row.detailsOffset < before.detailsOffset + before.detailsSize ||
            pso::crc32(detailsOf(row)) != row.detailsCrc || !applyUses(row, pipeline, scratch, 0))
            return false;
        pipeline.name = scratch.name;
        pipeline.kind = row.kind;
        pipeline.api = row.api;
        pipeline.base = row.base;
        pipeline.place = Place{m_tableOffset + index * PipelineRow::size, PipelineRow::size};
        pipeline.checksum = {row.manifestCrc, m_crcs.of(pipeline)};
        return pipeline.checksum.stored == pipeline.checksum.computed;
    }

    bool indexes(const ChunkedVector<Pipeline>& pipelines) const
    {
        std::vector<std::string_view> names(pipelines.size());
        std::ranges::transform(pipelines, names.begin(), &Pipeline::name);
        return pso::sameBytes(buildNameIndex(names), m_names);
    }

private:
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
    std::atomic<bool> isSound = true;
    KILN_CHECK(forEachBlock(tables.size(), "Checking pipelines", job, [&](const Block& block) {
        std::vector<Pipeline>& chunk = chunks[block.number];
        chunk.reserve(block.size());
        PipelineDetails scratch;
        for (std::size_t i = block.first; i < block.end && isSound; ++i) {
            if (!tables.read(i, chunk.emplace_back(), scratch))
                isSound = false;
        }
    }));
    if (!isSound)
        return false;

    const ChunkedVector<Pipeline> pipelines(std::move(chunks));
    auto isIndexed = alongside([&] { return tables.indexes(pipelines); });
    if (archive.assign(pipelines) && isIndexed.get())
        return true;
    archive.assign({});
    return false;
}

} // namespace psokiln::psoa
