#include <psokiln/pso/archive_layout.h>

namespace psokiln::pso::layout {
namespace {

constexpr std::size_t crcSize = 4;

/// Pads what `write` appends to `size` bytes, the last four of which are the CRC of the others.
void appendSealed(Blob& out, std::size_t size, const auto& write)
{
    out.resize(out.size() + size);
    const std::span record = std::span(out).last(size);
    ByteWriter writer(record);
    write(writer);
    ByteWriter(record.last(4)).u32(crc32(record.first(size - 4)));
}

/// Reads the fields of one record with no check for each. A record that is cut short reads as zeros.
template <std::size_t Size> class RecordReader {
public:
    explicit RecordReader(Bytes bytes) : m_next(bytes.size() >= Size ? bytes.data() : zeros.data()) {}

    std::uint8_t u8() { return take<std::uint8_t>(); }
    std::uint32_t u32() { return take<std::uint32_t>(); }
    std::uint64_t u64() { return take<std::uint64_t>(); }

private:
    static constexpr std::array<std::uint8_t, Size> zeros{};

    template <typename T> T take()
    {
        T value;
        std::memcpy(&value, m_next, sizeof(T));
        m_next += sizeof(T);
        return value;
    }

    const std::uint8_t* m_next;
};

} // namespace

bool isSealed(Bytes record)
{
    return record.size() >= 4 && crc32(record.first(record.size() - 4)) == ByteReader(record.last(4)).u32();
}

void Header::appendTo(Blob& out) const
{
    std::string paddedTarget = target;
    paddedTarget.resize(maxTargetLength);
    appendSealed(out, size, [&](ByteWriter& writer) {
        writer.bytes(asBytes(magic));
        writer.u32(formatVersion);
        writer.u32(sectionCount);
        writer.u64(fileSize);
        writer.bytes(asBytes(paddedTarget));
        writer.u32(directoryCrc);
    });
}

Header Header::read(Bytes bytes)
{
    ByteReader in(bytes, magic.size());
    Header header{in.u32(), in.u32(), in.u64(), std::string(asText(in.take(maxTargetLength))), in.u32()};
    header.target = header.target.substr(0, header.target.find('\0'));
    return header;
}

void Section::appendTo(Blob& out) const
{
    ByteWriter writer(out);
    writer.bytes(asBytes(tag));
    writer.u32(crc);
    writer.u64(offset);
    writer.u64(length);
}

Section Section::read(Bytes bytes)
{
    ByteReader in(bytes);
    return {std::string(asText(in.take(4))), in.u32(), in.u64(), in.u64()};
}

std::optional<Directory> Directory::read(const Header& header, Bytes table)
{
    if (header.sectionCount < knownSections || header.sectionCount > maxSections ||
        table.size() != header.sectionCount * Section::size || crc32(table) != header.directoryCrc)
        return std::nullopt;
    constexpr std::array knownTags{tags::pipelines, tags::components, tags::names,
                                   tags::details,   tags::fill,       tags::data};
    Directory directory{header, {}};
    const std::uint64_t frontSize = Header::size + table.size();
    std::uint64_t position = frontSize;
    for (std::size_t i = 0; i < header.sectionCount; ++i) {
        const Section& section = directory.sections.emplace_back(Section::read(table.subspan(i * Section::size)));
        if (section.offset != position || !fits(position, section.length, header.fileSize) ||
            (i < knownSections && section.tag != knownTags[i]))
            return std::nullopt;
        position = section.end();
    }
    const bool wholeRows = directory.pipelines().length % PipelineRow::size == 0 &&
                           directory.components().length % ComponentRow::size == 0 &&
                           directory.names().length % NameBucket::size == 0 && directory.names().length > 0;
    return wholeRows && header.fileSize - position == frontSize ? std::optional(directory) : std::nullopt;
}

void PipelineRow::appendTo(Blob& out) const
{
    appendSealed(out, size, [&](ByteWriter& writer) {
        writer.u64(detailsOffset);
        writer.u32(detailsSize);
        writer.u32(detailsCrc);
        writer.u32(base);
        writer.u32(manifestCrc);
        writer.u8(static_cast<std::uint8_t>(kind));
        writer.u8(static_cast<std::uint8_t>(api));
    });
}

PipelineRow PipelineRow::read(Bytes bytes)
{
    RecordReader<size - crcSize> in(bytes);
    return {in.u64(),
            in.u32(),
            in.u32(),
            in.u32(),
            in.u32(),
            static_cast<PipelineKind>(in.u8()),
            static_cast<Api>(in.u8())};
}

std::size_t PipelineDetails::sizeFor(std::size_t nameSize, std::size_t useCount)
{
    return 8 + nameSize + useCount * ComponentList::useSize;
}

void PipelineDetails::appendTo(Blob& out) const
{
    const std::size_t size = sizeFor(name.size(), uses.size());
    out.resize(out.size() + size);
    ByteWriter writer{std::span(out).last(size)};
    writer.text(name);
    writer.u32(static_cast<std::uint32_t>(uses.size()));
    for (const Use& use : uses) {
        writer.u8(use.role);
        writer.u32(use.component);
    }
}

std::optional<PipelineDetails> PipelineDetails::read(Bytes bytes)
{
    PipelineDetails details;
    return details.readFrom(bytes) ? std::optional(std::move(details)) : std::nullopt;
}

bool PipelineDetails::readFrom(Bytes bytes)
{
    const auto list = ComponentList::parse(bytes);
    if (!list)
        return false;
    name = list->name();
    uses.resize(list->size());
    for (std::size_t i = 0; i < uses.size(); ++i)
        uses[i] = (*list)[i];
    return true;
}

std::optional<ComponentList> ComponentList::parse(Bytes bytes)
{
    ByteReader in(bytes);
    ComponentList list;
    list.m_name = in.text();
    list.m_uses = in.take(std::uint64_t{in.u32()} * useSize);
    std::uint64_t seen = 0; // A bit for each slot, and the next for the overrides.
    for (std::size_t i = 0; i < list.size(); ++i) {
        const std::uint8_t role = list[i].role;
        if (role == PipelineDetails::attachedRole)
            continue;
        const std::uint64_t bit = std::uint64_t{1} << std::min<std::size_t>(role, slotCount);
        if ((role >= slotCount && role != PipelineDetails::overridesRole) || (seen & bit))
            return std::nullopt;
        seen |= bit;
    }
    return in.ok() ? std::optional(list) : std::nullopt;
}

void ComponentRow::appendTo(Blob& out) const
{
    appendSealed(out, size, [&](ByteWriter& writer) {
        writer.u64(offset);
        writer.u32(storedSize);
        writer.u32(contentSize);
        writer.u64(static_cast<std::uint64_t>(id));
        writer.u32(contentCrc);
        writer.u32(storedCrc);
        writer.u32(provenance);
        writer.u32(bytecode);
        writer.u8(static_cast<std::uint8_t>(kind));
        writer.u8(static_cast<std::uint8_t>(encoding));
        writer.u8(padding);
    });
}

ComponentRow ComponentRow::read(Bytes bytes)
{
    RecordReader<size - crcSize> in(bytes);
    return {in.u64(),
            in.u32(),
            in.u32(),
            ContentId{in.u64()},
            in.u32(),
            in.u32(),
            in.u32(),
            in.u32(),
            static_cast<ComponentKind>(in.u8()),
            static_cast<Encoding>(in.u8()),
            in.u8()};
}

void NameBucket::appendTo(Blob& out) const
{
    appendSealed(out, size, [&](ByteWriter& writer) {
        writer.u32(count);
        for (const Entry& entry : entries) {
            writer.u32(entry.hash);
            writer.u32(entry.pipeline);
        }
    });
}

NameBucket NameBucket::read(Bytes bytes)
{
    RecordReader<size - crcSize> in(bytes);
    NameBucket bucket{in.u32()};
    for (Entry& entry : bucket.entries)
        entry = {in.u32(), in.u32()};
    return bucket;
}

std::uint32_t nameHash(std::string_view name)
{
    return static_cast<std::uint32_t>(contentId(asBytes(name)));
}

Blob buildNameIndex(std::span<const std::string_view> names)
{
    std::vector<NameBucket> buckets(NameBucket::countFor(names.size()));
    std::vector<std::uint32_t> hashes(names.size()); // Ahead of their use, so that misses of the cache overlap.
    std::ranges::transform(names, hashes.begin(), nameHash);
    for (std::uint32_t pipeline = 0; pipeline < names.size(); ++pipeline) {
        const std::uint32_t hash = hashes[pipeline];
        std::size_t at = hash % buckets.size();
        while (buckets[at].count == NameBucket::capacity)
            at = (at + 1) % buckets.size();
        buckets[at].entries[buckets[at].count++] = {hash, pipeline};
    }
    Blob index;
    index.reserve(buckets.size() * NameBucket::size);
    for (const NameBucket& bucket : buckets)
        bucket.appendTo(index);
    return index;
}

} // namespace psokiln::pso::layout
