#include "formats/unreal/cache_file.h"

#include "base/numbering.h"
#include "base/parallel.h"
#include "base/wording.h"

#include <numeric>

namespace psokiln::unreal {
namespace {

constexpr std::string_view tableMagic = "2RATSCOT";
constexpr std::string_view endMagic = "KRAM-FOE";
constexpr std::size_t tableOffsetAt = 33;

Guid takeGuid(pso::ByteReader& in)
{
    Guid guid{};
    std::ranges::copy(in.take(guid.size()), guid.begin());
    return guid;
}

/// An entry as the table has it.
struct TableRow {
    Key key = 0;
    std::uint64_t offset = 0, size = 0;
    Usage usage;
    Key keyAgain = 0;
    Bytes hashes;

    static std::optional<TableRow> read(pso::ByteReader& in, const Layout& layout)
    {
        TableRow row{in.u32(), in.u64(), in.u64(), {takeGuid(in), in.u64(), in.u64(), in.u64(), in.u64()}, in.u32()};
        const std::uint32_t count = in.u32();
        if (count > Record::graphicsStages.size())
            return std::nullopt;
        row.hashes = in.take(std::uint64_t{count} * layout.hashSize);
        row.usage.mask = in.u64();
        row.usage.flags = in.u16();
        row.usage.lastUsed = in.u64();
        return in.ok() ? std::optional(row) : std::nullopt;
    }

    void write(pso::ByteWriter& out, const Layout& layout) const
    {
        out.u32(key);
        out.u64(offset);
        out.u64(size);
        out.bytes(usage.guid);
        for (const std::uint64_t number : {usage.firstFrame, usage.lastFrame, usage.creates, usage.binds})
            out.u64(number);
        out.u32(keyAgain);
        out.u32(static_cast<std::uint32_t>(hashes.size() / layout.hashSize));
        out.bytes(hashes);
        out.u64(usage.mask);
        out.u16(usage.flags);
        out.u64(usage.lastUsed);
    }
};

class CacheScanner {
public:
    CacheScanner(const SourceFile& source, std::uint32_t file, const Header& header, DamageLog& log)
        : m_bytes(source.bytes.view()), m_file(file), m_log(log), m_layout(header.layout), m_result{header}
    {
    }

    Result<CacheFile> run(Job& job)
    {
        if (findTable())
            KILN_CHECK(readTable(job));
        findMovedRecords();
        searchGaps();
        return std::move(m_result);
    }

private:
    Place place(std::uint64_t from, std::uint64_t to) const { return {from, to - from, m_file}; }
    bool isAt(std::uint64_t offset, std::string_view magic) const
    {
        return pso::asText(pso::ByteReader(m_bytes, offset).take(magic.size())) == magic;
    }

    void reportCut(std::string_view where)
    {
        m_isTableWhole = false;
        m_log.add(Code::cutTail, place(m_bytes.size(), m_bytes.size()),
                  "The file is cut short {}. Records that the table no longer lists keep their state, but "
                  "lose their counts and times, and have no key to be checked against.",
                  where);
    }

    bool findTable()
    {
        std::uint64_t& offset = m_result.tableOffset = pso::ByteReader(m_bytes, tableOffsetAt).u64();
        if (isAt(offset, tableMagic) && offset >= Header::size)
            return true;
        if (const std::size_t found = pso::asText(m_bytes).find(tableMagic, Header::size);
            found != std::string_view::npos) {
            Blob right;
            pso::ByteWriter(right).u64(offset = found);
            m_log.correct({tableOffsetAt, right.size(), m_file}, right, "the offset of the table", Code::damagedHeader);
            return true;
        }
        if (offset >= Header::size && pso::fits(offset, tableMagic.size(), m_bytes.size())) {
            m_log.range({offset, tableMagic.size(), m_file}, "the start of the table");
            m_isTableWhole = false;
            return true;
        }
        offset = offset >= Header::size ? std::min<std::uint64_t>(offset, m_bytes.size()) : m_bytes.size();
        reportCut("before its table of contents");
        return false;
    }

    Result<> readTable(Job& job)
    {
        pso::ByteReader in(m_bytes, m_result.tableOffset + tableMagic.size());
        if (in.u8() != 0)
            takeGuid(in); // The header's again.
        m_result.header.sortOrder = in.u32();
        const std::uint32_t count = in.u32();
        const std::uint64_t first = m_bytes.size() - in.remaining();
        const std::size_t marker = pso::asText(m_bytes).rfind(endMagic);
        const bool hasEnd = marker != std::string_view::npos && marker >= first;
        const std::uint64_t end = hasEnd ? marker : m_bytes.size();

        std::uint64_t skippedFrom = first;
        for (std::uint64_t at = first; at < end;) {
            KILN_CHECK(job.advance("Checking records", at - first, end - first));
            pso::ByteReader rest(m_bytes.first(end), at);
            const auto row = TableRow::read(rest, m_layout);
            if (!row || !addEntry(*row, place(at, end - rest.remaining()), at == skippedFrom)) {
                ++at;
                continue;
            }
            reportSkipped(skippedFrom, at);
            skippedFrom = at = end - rest.remaining();
        }
        if (!hasEnd && (m_result.entries.size() < count || end - skippedFrom != endMagic.size()))
            reportCut("in its table of contents");
        else if (!hasEnd)
            m_log.correct(place(skippedFrom, end), pso::asBytes(endMagic), "the mark at the end");
        else
            checkEnd(skippedFrom, end, place(first - sizeof(count), first));
        return {};
    }

    void reportSkipped(std::uint64_t from, std::uint64_t to)
    {
        if (from < to) {
            m_isTableWhole = false;
            m_log.range(place(from, to), "the table of contents");
        }
    }

    void checkEnd(std::uint64_t lastRowEnd, std::uint64_t marker, const Place& count)
    {
        reportSkipped(lastRowEnd, marker);
        if (const Place after = place(marker + endMagic.size(), m_bytes.size()); after.size > 0)
            m_log.add({.code = Code::trailingBytes,
                       .message = fmt::format("The end of the table is followed by {}.", counted(after.size, "byte")),
                       .place = after,
                       .patches = {{after.offset, after.size, {}}}});
        if (m_isTableWhole && pso::ByteReader(m_bytes, count.offset).u32() != m_result.entries.size()) {
            m_isTableWhole = false;
            m_log.range(count, "the count of entries");
        }
    }

    /// False if the bytes are no entry. One that does not follow another must repeat its key.
    bool addEntry(const TableRow& row, const Place& rowPlace, bool followsEntry)
    {
        if (row.offset < Header::size || row.size == 0 || !pso::fits(row.offset, row.size, m_result.tableOffset) ||
            (row.key != row.keyAgain && !followsEntry))
            return false;
        pso::ByteReader in(m_bytes.first(m_result.tableOffset), row.offset);
        const auto record = Record::read(in, m_layout);
        const Key computed = record ? record->key(m_layout) : 0;
        Entry entry{row.key, {row.offset, row.size, m_file}, row.usage};
        entry.hasRightKey = record && (computed == row.key || computed == row.keyAgain);
        const bool hasItsSize = record && m_result.tableOffset - in.remaining() == entry.record.end();
        const bool hasItsShaders = record && pso::sameBytes(record->usedHashes(m_layout), row.hashes);
        // A graphics key covers every hash. Any other covers only the start of one.
        const bool isProved = entry.hasRightKey && (hasItsShaders || record->type == Record::Type::graphics);
        if (!isProved && row.key != row.keyAgain)
            return false;

        if (isProved && (!hasItsSize || !hasItsShaders || row.key != row.keyAgain)) {
            entry.key = computed;
            entry.record = place(row.offset, m_result.tableOffset - in.remaining());
            m_isTableWhole = false;
            m_log.range(rowPlace, fmt::format("the table's entry for pipeline {}, whose record is sound", computed));
        } else if (!hasItsSize || !hasItsShaders) {
            entry.damage = m_log.range(entry.record, fmt::format("pipeline {}", row.key), zerosToIgnore(entry.record));
            m_missing.emplace(row.key, std::pair(m_result.entries.size(), row.hashes));
        }
        m_result.entries.push_back(entry);
        return true;
    }

    /// A sound record is full of zeros. They show damage only where they cover its start, or the next one's.
    std::uint32_t zerosToIgnore(const Place& record) const
    {
        constexpr std::size_t telling = 28;
        const auto startsWithZeros = [&](std::uint64_t at) {
            return pso::fits(at, telling, m_bytes.size()) && isZero(m_bytes.subspan(at, telling));
        };
        return startsWithZeros(record.offset) || startsWithZeros(record.end())
                   ? 0
                   : static_cast<std::uint32_t>(record.size);
    }

    /// The stretches between the header and the table that none of the entries which count lies in.
    std::vector<Place> gapsBetween(const auto& counts) const
    {
        std::vector<std::pair<std::uint64_t, std::uint64_t>> covered{{m_result.tableOffset, m_result.tableOffset}};
        for (const Entry& entry : m_result.entries) {
            if (counts(entry))
                covered.emplace_back(entry.record.offset, entry.record.end());
        }
        std::ranges::sort(covered);
        std::vector<Place> gaps;
        for (std::uint64_t at = Header::size; const auto& [start, end] : covered) {
            if (start > at)
                gaps.push_back(place(at, start));
            at = std::max(at, end);
        }
        return gaps;
    }

    /// Bytes that were inserted or lost move every later record away from where the table has it.
    void findMovedRecords()
    {
        if (m_missing.empty())
            return;
        for (const Place& gap : gapsBetween([](const Entry& entry) { return !entry.damage; })) {
            for (std::uint64_t at = gap.offset; at < gap.end();) {
                pso::ByteReader in(m_bytes.first(gap.end()), at);
                const auto record = Record::read(in, m_layout);
                const auto missing =
                    record && record->isPlausible(m_layout) ? m_missing.find(record->key(m_layout)) : m_missing.end();
                if (missing == m_missing.end() ||
                    !pso::sameBytes(record->usedHashes(m_layout), missing->second.second)) {
                    ++at;
                    continue;
                }
                Entry& entry = m_result.entries[missing->second.first];
                entry = {entry.key, place(at, gap.end() - in.remaining()), entry.usage, std::nullopt, true};
                at = entry.record.end();
                m_missing.erase(missing);
            }
        }
    }

    void searchGaps()
    {
        for (const Place& gap : gapsBetween([](const Entry&) { return true; })) {
            if (m_isTableWhole)
                m_result.unusedBytes += gap.size;
            else
                searchForRecords(gap.offset, gap.end());
        }
    }

    /// After bytes that are no record, only a graphics record has enough structure to be recognised.
    void searchForRecords(std::uint64_t from, std::uint64_t to)
    {
        std::uint64_t lastEnd = from;
        for (std::uint64_t at = from; at < to;) {
            pso::ByteReader in(m_bytes.first(to), at);
            const bool mayStartHere = at == lastEnd || m_bytes[at] == static_cast<std::uint8_t>(Record::Type::graphics);
            const auto record = mayStartHere ? Record::read(in, m_layout) : std::nullopt;
            if (!record || !record->isPlausible(m_layout)) {
                ++at;
                continue;
            }
            if (at > lastEnd)
                m_log.range(place(lastEnd, at), "records that can no longer be named");
            m_result.entries.push_back({record->key(m_layout), place(at, to - in.remaining())});
            lastEnd = at = to - in.remaining();
        }
        if (lastEnd < to && to < m_bytes.size())
            m_log.range(place(lastEnd, to), "records that can no longer be named");
    }

    Bytes m_bytes;
    std::uint32_t m_file;
    DamageLog& m_log;
    Layout m_layout;
    CacheFile m_result;
    std::unordered_map<Key, std::pair<std::size_t, Bytes>> m_missing; // Damaged entries, with the table's hashes.
    bool m_isTableWhole = true;
};

} // namespace

std::string Header::describePlatform() const
{
    return platformName().empty() ? fmt::format("shader platform {}", platform) : std::string(platformName());
}

void Usage::add(const Usage& other)
{
    creates += other.creates;
    binds += other.binds;
    mask |= other.mask;
    lastUsed = std::max(lastUsed, other.lastUsed);
}

Result<CacheFile> scanCache(const SourceFile& source, std::uint32_t file, DamageLog& log, Job& job)
{
    pso::ByteReader in(source.bytes.view());
    const bool hasMagic = pso::asText(in.take(cacheMagic.size())) == cacheMagic;
    Header header{in.u32(), in.u32(), in.u8(), takeGuid(in)};
    in.u64();
    header.lastCleanUp = in.u64();
    if (!in.ok())
        return fail(Code::cutTail, "{} ends inside its header.", fileName(source.path));

    auto layout = Layout::ofVersion(header.version);
    for (const Layout& trial : Layout::all()) {
        if (layout)
            break;
        header.layout = trial;
        const std::array copies{source};
        DamageLog problems(copies);
        KILN_TRY(const CacheFile scanned, CacheScanner(source, 0, header, problems).run(job));
        if (problems.size() == 0 && scanned.unusedBytes == 0)
            layout = trial;
    }
    if (!layout && !hasMagic)
        return fail(Code::damagedHeader, "The header of {} is lost, and its version with it.", fileName(source.path));
    if (!layout)
        return fail(header.version < 25 ? Code::olderVersion : Code::newerVersion,
                    "{} has Unreal's cache version {}, and PSO Kiln reads 25, 28 and 31.", fileName(source.path),
                    header.version);
    if (!hasMagic)
        log.correct({0, cacheMagic.size(), file}, pso::asBytes(cacheMagic), "the header", Code::damagedHeader);
    header.layout = *layout;
    return CacheScanner(source, file, header, log).run(job);
}

std::vector<SharedBytes> encodeCache(const Header& header, std::span<const NewEntry> entries)
{
    std::vector<std::uint32_t> order = countUpTo(entries.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return entries[i].position; });
    std::vector<SharedBytes> pieces(1);
    std::vector<std::uint64_t> offsets(entries.size());
    std::uint64_t end = Header::size;
    for (const std::size_t i : order) {
        offsets[i] = std::exchange(end, end + entries[i].record.size());
        if (!pieces.back().extend(entries[i].record))
            pieces.push_back(entries[i].record);
    }

    Blob start;
    pso::ByteWriter out(start);
    out.bytes(pso::asBytes(cacheMagic));
    out.u32(header.version);
    out.u32(header.gameVersion);
    out.u8(header.platform);
    out.bytes(header.guid);
    out.u64(end);
    out.u64(header.lastCleanUp);
    pieces.front() = SharedBytes(std::move(start));

    Blob table;
    out = pso::ByteWriter(table);
    out.bytes(pso::asBytes(tableMagic));
    out.u8(1);
    out.bytes(header.guid);
    out.u32(header.sortOrder);
    out.u32(static_cast<std::uint32_t>(entries.size()));
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const NewEntry& it = entries[i];
        pso::ByteReader in(it.record.view());
        const Blob hashes = Record::read(in, header.layout).value().usedHashes(header.layout);
        TableRow{it.key, offsets[i], it.record.size(), it.usage, it.key, hashes}.write(out, header.layout);
    }
    out.bytes(pso::asBytes(endMagic));
    pieces.emplace_back(std::move(table));
    return pieces;
}

} // namespace psokiln::unreal
