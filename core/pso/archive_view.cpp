#include "pso/usage.h"

#include <psokiln/pso/archive_view.h>

#include <fmt/format.h>
#include <unordered_map>
#include <utility>

namespace psokiln::pso {

using namespace layout;

Result<ArchiveView> ArchiveView::open(Bytes file)
{
    if (file.empty())
        return fail(ErrorCode::damagedArchive, "The file is empty.");
    if (file.size() < Header::size || !asText(file).starts_with(magic))
        return fail(ErrorCode::damagedArchive, "The file does not start with a .psoa header.");
    if (!isSealed(file.first(Header::size)))
        return fail(ErrorCode::damagedArchive, "The header fails its CRC.");
    const Header header = Header::read(file);
    if (header.formatVersion > version)
        return fail(ErrorCode::newerVersion, fmt::format("The archive has format version {}; this reader knows {}.",
                                                         header.formatVersion, version));
    auto directory = Directory::read(header, ByteReader(file, Header::size).take(header.sectionCount * Section::size));
    if (!directory)
        return fail(ErrorCode::damagedArchive, "The section directory is damaged.");
    return ArchiveView(file, std::move(*directory));
}

std::uint32_t ArchiveView::pipelineCount() const
{
    return static_cast<std::uint32_t>(m_directory.pipelines().length / PipelineRow::size);
}

Result<Bytes> ArchiveView::slice(const Section& section, std::uint64_t offset, std::uint64_t size) const
{
    if (!fits(offset, size, section.length) || !fits(section.offset + offset, size, m_file.size()))
        return fail(ErrorCode::damagedArchive, fmt::format("Part of the {} section is missing.", section.tag));
    return m_file.subspan(section.offset + offset, size);
}

template <typename Row> Result<Row> ArchiveView::readRow(const Section& table, std::uint64_t index) const
{
    KILN_TRY(const Bytes bytes, slice(table, index * Row::size, Row::size));
    if (!isSealed(bytes))
        return fail(ErrorCode::damagedArchive, fmt::format("Row {} of the {} table fails its CRC.", index, table.tag));
    return Row::read(bytes);
}

Result<ArchiveView::Listed> ArchiveView::readPipeline(std::uint32_t pipeline) const
{
    KILN_TRY(const auto row, readRow<PipelineRow>(m_directory.pipelines(), pipeline));
    KILN_TRY(const Bytes bytes, slice(m_directory.details(), row.detailsOffset, row.detailsSize));
    if (crc32(bytes) != row.detailsCrc)
        return fail(ErrorCode::damagedArchive,
                    fmt::format("The component list of pipeline {} fails its CRC.", pipeline));
    auto details = PipelineDetails::read(bytes);
    if (!details)
        return fail(ErrorCode::damagedArchive,
                    fmt::format("The component list of pipeline {} is malformed.", pipeline));
    return Listed{row, std::move(*details)};
}

Result<std::uint32_t> ArchiveView::find(std::string_view name) const
{
    const std::uint32_t hash = nameHash(name);
    const std::uint64_t bucketCount = m_directory.names().length / NameBucket::size;
    for (std::uint64_t step = 0; step < bucketCount; ++step) {
        KILN_TRY(const auto bucket, readRow<NameBucket>(m_directory.names(), (hash + step) % bucketCount));
        for (const NameBucket::Entry& entry : bucket.used()) {
            if (entry.hash != hash)
                continue;
            KILN_TRY(const std::string candidate, nameOf(entry.pipeline));
            if (candidate == name)
                return entry.pipeline;
        }
        if (bucket.count < NameBucket::capacity)
            break;
    }
    return fail(ErrorCode::notFound, fmt::format("The archive has no pipeline \"{}\".", name));
}

Result<std::string> ArchiveView::nameOf(std::uint32_t pipeline) const
{
    KILN_TRY(Listed listed, readPipeline(pipeline));
    return std::move(listed.details.name);
}

Result<std::vector<std::string>> ArchiveView::namesInOrderOfUse() const
{
    std::vector<std::string> names;
    for (std::uint32_t pipeline = 0; pipeline < pipelineCount(); ++pipeline) {
        KILN_TRY(names.emplace_back(), nameOf(pipeline));
    }
    std::unordered_map<std::string_view, std::uint64_t> uses;
    KILN_TRY(const std::vector<Bytes> recorded, sections(tags::usage));
    for (const Bytes section : recorded) {
        KILN_TRY(const std::vector<Usage> groups, decodeUsage(section));
        for (const Usage& group : groups) {
            for (const std::string_view name : group.names)
                uses[name] = group.count.value_or(0);
        }
    }
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
        const auto found = uses.find(name);
        return found == uses.end() ? 0 : found->second;
    });
    return names;
}

Result<> ArchiveView::place(StoredPipeline& stored, Slot slot, ComponentIndex component) const
{
    KILN_TRY(const auto row, readRow<ComponentRow>(m_directory.components(), component));
    KILN_TRY(Bytes bytes, slice(m_directory.data(), row.offset, row.storedSize));
    if (row.encoding == Encoding::zlib) {
        bytes = stored.inflated.emplace_back(inflate(bytes, row.contentSize)).view();
        if (bytes.empty())
            return fail(ErrorCode::componentMismatch, fmt::format("Slot {} does not decompress.", name(slot)));
    }
    stored.locations[slot] = bytes;
    stored.manifest.records[slot] = {row.contentSize, row.contentCrc, row.id};
    return {};
}

Result<StoredPipeline> ArchiveView::locate(std::uint32_t pipeline) const
{
    StoredPipeline stored;
    PerSlot<bool> decided{};
    for (int depth = 0; pipeline != noBase; ++depth) {
        if (depth > maxVariantDepth)
            return fail(ErrorCode::damagedArchive, "A chain of variants never reaches a base.");
        KILN_TRY(const Listed listed, readPipeline(pipeline));
        if (depth == 0)
            stored.manifest = {listed.row.kind, listed.row.api, target(), {}, listed.row.manifestCrc};
        for (const auto& [role, component] : listed.details.uses) {
            const auto slot = static_cast<Slot>(role);
            if (role >= slotCount || std::exchange(decided[slot], true) || component == noComponent)
                continue;
            if (const auto placed = place(stored, slot, component); !placed)
                return fail(placed.error().code, placed.error().message, slot);
        }
        pipeline = listed.row.base;
    }
    return stored;
}

Result<std::uint32_t> ArchiveView::rootOf(std::uint32_t pipeline) const
{
    for (int depth = 0; depth <= maxVariantDepth; ++depth) {
        KILN_TRY(const auto row, readRow<PipelineRow>(m_directory.pipelines(), pipeline));
        if (row.base == noBase)
            return pipeline;
        pipeline = row.base;
    }
    return fail(ErrorCode::damagedArchive, "A chain of variants never reaches a base.");
}

Result<std::vector<Bytes>> ArchiveView::sections(std::string_view tag) const
{
    std::vector<Bytes> found;
    for (const Section& section : std::span(m_directory.sections).subspan(Directory::knownSections)) {
        if (section.tag != tag)
            continue;
        KILN_TRY(found.emplace_back(), slice(section, 0, section.length));
        if (crc32(found.back()) != section.crc)
            return fail(ErrorCode::damagedArchive, fmt::format("The {} section fails its CRC.", tag));
    }
    return found;
}

} // namespace psokiln::pso
