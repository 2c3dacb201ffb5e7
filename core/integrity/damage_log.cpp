#include "integrity/damage_log.h"

#include "base/wording.h"

#include <algorithm>

namespace psokiln {
namespace {

/// Shorter runs of zeros occur in sound shaders and tables.
constexpr std::size_t shortestZeroedRange = 32;

Place longestZeroRun(Bytes bytes)
{
    Place longest;
    for (std::size_t end = 0, start = 0; end <= bytes.size(); ++end) {
        if (end < bytes.size() && bytes[end] == 0)
            continue;
        if (end - start > longest.size)
            longest = {start, end - start};
        start = end + 1;
    }
    return longest;
}

std::string hexBytes(Bytes bytes)
{
    constexpr std::size_t most = 16;
    return fmt::format("{:02x}{}", fmt::join(bytes.first(std::min(most, bytes.size())), " "),
                       bytes.size() > most ? " …" : "");
}

std::string stretchText(const Place& place)
{
    return fmt::format("Bytes {} to {}", place.offset, place.end() - 1);
}

} // namespace

Bytes DamageLog::bytesAt(const Place& place) const
{
    return m_files[place.file].bytes.view().subspan(place.offset, place.size);
}

DamageLog::Cause DamageLog::add(Finding finding)
{
    m_entries.push_back({std::move(finding)});
    return static_cast<Cause>(m_entries.size() - 1);
}

DamageLog::Cause DamageLog::range(const Place& place, std::string what, std::uint32_t padding)
{
    const Cause cause = add({.code = Code::overwrittenRange, .place = place});
    m_entries[cause].what = std::move(what);
    m_entries[cause].padding = padding;
    return cause;
}

DamageLog::Cause DamageLog::correct(const Place& place, Bytes right, const std::string& what, Code several)
{
    const Place within = differingStretch(bytesAt(place), right);
    const Place wrong{place.offset + within.offset, within.size, place.file};
    right = right.subspan(within.offset, within.size);
    const bool isSpecific = several != Code::overwrittenRange;
    Finding finding{
        .code = wrong.size == 1 && !isSpecific ? Code::damagedByte : several,
        .place = wrong,
        .expected = hexBytes(right),
        .actual = hexBytes(bytesAt(wrong)),
        .patches = {{wrong.offset, wrong.size, SharedBytes::copyOf(right)}},
    };
    finding.message = wrong.size == 1 ? fmt::format("Byte {}, in {}, is {} but should be {}.", wrong.offset, what,
                                                    finding.actual, finding.expected)
                                      : fmt::format("{}, in {}, are damaged.", stretchText(wrong), what);
    const Cause cause = add(std::move(finding));
    m_entries[cause].what = what;
    return cause;
}

DamageLog::Diagnosis DamageLog::diagnose(const Mismatch& mismatch)
{
    const Bytes bytes = bytesAt(mismatch.place);
    const std::uint32_t computed = pso::crc32(bytes);
    const auto blameCrc = [&]() -> Diagnosis {
        Blob crc;
        pso::ByteWriter(crc).u32(computed);
        const Cause cause = correct({*mismatch.crcOffset, crc.size(), mismatch.place.file}, crc,
                                    "the stored CRC of " + mismatch.what, Code::damagedCrc);
        m_entries[cause].finding.message += " The bytes that the CRC covers are sound.";
        return {cause, Blob(bytes.begin(), bytes.end())};
    };

    if (mismatch.crcOffset && differingDigits(computed, mismatch.expectedCrc, 8) == 1 && mismatch.confirm(bytes))
        return blameCrc();
    if (const auto damaged = findDamagedByte(bytes, mismatch.expectedCrc, mismatch.confirm)) {
        Blob right(bytes.begin(), bytes.end());
        right[damaged->offset] = damaged->rightValue;
        return {correct(mismatch.place, right, mismatch.what), std::move(right)};
    }
    if (mismatch.crcOffset && mismatch.trustSecondCheck && mismatch.confirm(bytes))
        return blameCrc();

    const Cause cause = range(mismatch.record.value_or(mismatch.place), mismatch.what, mismatch.padding);
    m_entries[cause].finding.expected = "CRC " + crcText(mismatch.expectedCrc);
    m_entries[cause].finding.actual = "CRC " + crcText(computed);
    return {cause, std::nullopt};
}

DamageLog::Entry DamageLog::merge(std::span<Entry* const> entries) const
{
    Entry merged = std::move(*entries.front());
    Finding& finding = merged.finding;
    const Place first = *finding.place;
    std::vector<std::string> whats{merged.what};
    bool allProved = !finding.patches.empty();
    for (Entry* const each : entries.subspan(1)) {
        Entry& next = *each;
        finding.place->size = std::max(finding.place->end(), next.finding.place->end()) - first.offset;
        finding.expected = finding.actual = "";
        allProved = allProved && !next.finding.patches.empty();
        std::ranges::move(next.finding.patches, std::back_inserter(finding.patches));
        merged.pipelines.insert(merged.pipelines.end(), next.pipelines.begin(), next.pipelines.end());
        if (next.what != whats.back())
            whats.push_back(std::move(next.what));
    }

    // Zeros are the cause only if one run of them reaches from the first thing hit to the last.
    Place zeros = longestZeroRun(bytesAt(*finding.place));
    zeros.offset += first.offset;
    const std::uint64_t lastStart = entries.size() > 1 ? entries.back()->finding.place->offset : first.offset;
    const bool isZeroed =
        zeros.size >= shortestZeroedRange && zeros.offset < first.end() - merged.padding && zeros.end() > lastStart;
    finding.code = isZeroed ? Code::zeroedRange : Code::overwrittenRange;
    finding.message = isZeroed ? fmt::format("{} are all zeros, as a crash or a failing disk leaves them. They hit {}.",
                                             stretchText(zeros), listed(whats))
                               : fmt::format("{} are not what was written, in more than one place. They hold {}.",
                                             stretchText(*finding.place), listed(whats));
    finding.isPartlyProved = !allProved;
    return merged;
}

void DamageLog::finish(Archive& archive)
{
    // Entries are large, and a file damaged throughout has millions, so they stay where they are.
    using Position = std::tuple<bool, bool, std::uint32_t, std::uint64_t>;
    std::vector<std::pair<Position, Entry*>> positions;
    positions.reserve(m_entries.size());
    for (Entry& entry : m_entries) {
        const Place place = entry.finding.place.value_or(Place());
        positions.emplace_back(Position(entry.what.empty(), !entry.finding.place, place.file, place.offset), &entry);
    }
    std::ranges::stable_sort(positions, {}, &std::pair<Position, Entry*>::first);
    const std::vector<Entry*> sorted = mapped(positions, &std::pair<Position, Entry*>::second);

    for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
        bool hasRange = false;
        for (end = first + 1; end < sorted.size() && !sorted[end]->what.empty(); ++end) {
            // Right values that a range happens to leave may part it from a correction; two corrections stay apart.
            const Finding& last = sorted[end - 1]->finding;
            const Finding& next = sorted[end]->finding;
            hasRange = hasRange || last.code == Code::overwrittenRange;
            const bool isProved = !last.patches.empty() || !next.patches.empty();
            const std::uint64_t reach = isProved && (hasRange || next.code == Code::overwrittenRange) ? 64 : 0;
            if (next.place->file != last.place->file || next.place->offset > last.place->end() + reach)
                break;
        }
        const bool isRange =
            end - first > 1 || (sorted[first]->finding.code == Code::overwrittenRange && !sorted[first]->what.empty());
        Entry entry = isRange ? merge(std::span(sorted).subspan(first, end - first)) : std::move(*sorted[first]);
        sortUnique(entry.pipelines);
        for (auto& [index, name] : entry.pipelines)
            entry.finding.pipelines.push_back(std::move(name));
        archive.findings.push_back(std::move(entry.finding));
    }
    m_entries.clear();
    putWorstFirst(archive.findings);
}

} // namespace psokiln
