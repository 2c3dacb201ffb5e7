#include "formats/psoa/pipeline_table.h"

#include "base/wording.h"
#include "formats/psoa/crc_batch.h"

#include <unordered_set>

namespace psokiln::psoa {

using namespace layout;

PipelineTable::PipelineTable(CheckedFile& file, DamageLog& log)
    : m_file(file),
      m_log(log),
      m_rows(file.heldPartOf(file.directory().pipelines())),
      m_lists(file.heldPartOf(file.directory().details())),
      m_size(static_cast<PipelineIndex>(m_rows.size() / PipelineRow::size)),
      m_diagnosed(blockCount(m_size))
{
}

Place PipelineTable::placeOfRow(std::size_t index) const
{
    return {m_file.directory().pipelines().offset + index * PipelineRow::size, PipelineRow::size};
}

PipelineRow PipelineTable::rowAt(std::size_t index) const
{
    return PipelineRow::read(m_rows.subspan(index * PipelineRow::size));
}

Place PipelineTable::placeOfList(const PipelineRow& row) const
{
    return {m_file.directory().details().offset + row.detailsOffset, row.detailsSize};
}

Bytes PipelineTable::listOf(const PipelineRow& row) const
{
    return pso::ByteReader(m_lists, row.detailsOffset).take(row.detailsSize);
}

/// Lists never overlap, so checking them all takes linear time.
bool PipelineTable::isPlausible(const PipelineRow& row, std::uint64_t listsUsed) const
{
    return row.detailsOffset >= listsUsed &&
           pso::fits(row.detailsOffset, row.detailsSize, m_file.directory().details().length) && row.hasKnownKinds();
}

PipelineTable::Entry PipelineTable::operator[](PipelineIndex index) const
{
    if (const std::vector<Diagnosed>& block = m_diagnosed[index / blockSize]; !block.empty()) {
        const Diagnosed& entry = block[index % blockSize];
        return {entry.row, entry.list.view(), entry.name ? *entry.name : entry.placeholder, entry.causes};
    }
    const PipelineRow row = rowAt(index);
    return {row, listOf(row), pso::ByteReader(listOf(row)).text()};
}

/// Where each block's lists start, and where the last block's end.
std::vector<std::uint64_t> PipelineTable::listBounds() const
{
    std::vector<std::uint64_t> bounds{0};
    for (std::size_t number = 0; number < m_diagnosed.size(); ++number) {
        const std::size_t last = Block::of(number, m_size).end - 1;
        const PipelineRow row = rowAt(last);
        const bool isSound = isSealed(m_file.viewOf(placeOfRow(last))) && isPlausible(row, bounds.back());
        bounds.push_back(isSound ? row.detailsOffset + row.detailsSize : bounds.back());
    }
    return bounds;
}

/// Nothing if anything in it is wrong.
std::optional<NameSum> PipelineTable::checkBlock(const Block& block, std::uint64_t listsStart,
                                                 std::uint64_t listsEnd) const
{
    CrcBatch crcs;
    NameSum names;
    for (auto i = static_cast<PipelineIndex>(block.first); i < block.end; ++i) {
        const PipelineRow row = rowAt(i);
        const Bytes list = listOf(row);
        if (!isPlausible(row, listsStart) || list.empty() || row.detailsOffset + row.detailsSize > listsEnd)
            return std::nullopt;
        listsStart = row.detailsOffset + row.detailsSize;
        crcs.addSealed(m_rows.subspan(std::size_t{i} * PipelineRow::size).first<PipelineRow::size>());
        crcs.add(list, row.detailsCrc);
        names.add({nameHash(pso::ByteReader(list).text()), i});
    }
    return crcs.allHold() ? std::optional(names) : std::nullopt;
}

Result<> PipelineTable::check(Job& job)
{
    const std::vector<std::uint64_t> bounds = listBounds();
    std::vector<std::optional<NameSum>> sums(m_diagnosed.size());
    KILN_CHECK(forEachBlock(m_size, "Checking pipelines", job, [&](const Block& block) {
        sums[block.number] = checkBlock(block, bounds[block.number], bounds[block.number + 1]);
    }));

    NameSum names;
    for (std::uint64_t number = 0, listsUsed = 0; number < sums.size(); ++number) {
        const Block block = Block::of(number, m_size);
        if (sums[number]) {
            names = names + *sums[number];
            listsUsed = std::max(listsUsed, bounds[number + 1]);
            continue;
        }
        KILN_CHECK(job.advance("Diagnosing pipelines", block.first, m_size));
        for (auto i = static_cast<PipelineIndex>(block.first); i < block.end; ++i)
            m_diagnosed[number].push_back(diagnose(i, listsUsed));
    }
    const std::uint64_t listed = m_file.directory().pipelines().length / PipelineRow::size;
    if (listed > m_size)
        m_log[m_file.cut()].message +=
            fmt::format(" The cut also took the rows of {}.", counted(listed - m_size, "more pipeline"));

    const Section& index = m_file.directory().names();
    const auto haveOneName = [&](PipelineIndex a, PipelineIndex b) { return (*this)[a].name == (*this)[b].name; };
    KILN_TRY(const bool areNamesSound,
             names.count == listed
                 ? isSoundNameIndex(m_file.viewOf({index.offset, index.length}), names, haveOneName, job)
                 : false);
    if (!areNamesSound)
        diagnoseNames();
    return {};
}

/// True if the name index, where it is sound, gives this pipeline for this name.
bool PipelineTable::isIndexed(std::string_view name, PipelineIndex pipeline) const
{
    const Section& names = m_file.directory().names();
    const std::uint64_t bucketCount = names.length / NameBucket::size;
    const std::uint32_t hash = nameHash(name);
    for (std::uint64_t step = 0; step < std::min<std::uint64_t>(bucketCount, longestSpill); ++step) {
        const Place place{names.offset + (hash + step) % bucketCount * NameBucket::size, NameBucket::size};
        const auto bucket = NameBucket::read(m_file.viewOf(place));
        if (std::ranges::any_of(bucket.used(),
                                [&](const auto& entry) { return entry.hash == hash && entry.pipeline == pipeline; }))
            return true;
    }
    return false;
}

PipelineTable::Diagnosed PipelineTable::diagnose(PipelineIndex index, std::uint64_t& listsUsed)
{
    Diagnosed entry;
    const auto bytesOf = [&](const CheckedFile::Taken& taken) {
        if (taken.cause)
            entry.causes.push_back(*taken.cause);
        return taken.bytes.value_or(SharedBytes());
    };
    const auto leadsToItsList = [&](Bytes trial) {
        const auto row = PipelineRow::read(trial);
        return isPlausible(row, listsUsed) && !listOf(row).empty() && pso::crc32(listOf(row)) == row.detailsCrc;
    };
    const auto hasItsName = [&](Bytes trial) {
        const auto list = ComponentList::parse(trial);
        return list && isIndexed(list->name(), index);
    };
    const SharedBytes rowBytes =
        bytesOf(m_file.takeSealed(placeOfRow(index), [] { return std::string("the pipeline table"); }, leadsToItsList));
    if (const auto row = PipelineRow::read(rowBytes.view()); !rowBytes.empty() && isPlausible(row, listsUsed)) {
        entry.row = row;
        listsUsed = row.detailsOffset + row.detailsSize;
        entry.list = bytesOf(m_file.take(
            placeOfList(row), row.detailsCrc, [] { return std::string("the pipelines' component lists"); },
            hasItsName));
    }
    const auto list = ComponentList::parse(entry.list.view());
    entry.name = list ? std::string(list->name()) : salvageName(entry, index, listsUsed);
    return entry;
}

/// The name that starts a pipeline's damaged or unlocated list, if the name index confirms it.
std::optional<std::string> PipelineTable::salvageName(const Diagnosed& entry, PipelineIndex index,
                                                      std::uint64_t& listsUsed) const
{
    constexpr std::uint64_t longestTried = 4096;
    pso::ByteReader lists(m_lists, entry.row ? entry.row->detailsOffset : listsUsed);
    const Bytes rest = lists.take(std::min<std::uint64_t>(longestTried, lists.remaining()));
    std::string name(pso::ByteReader(rest).text());
    if (!isIndexed(name, index))
        return std::nullopt;
    if (const auto list = ComponentList::parse(rest); list && !entry.row)
        listsUsed += PipelineDetails::sizeFor(name.size(), list->size());
    return name;
}

/// Gives the diagnosis to add to. In a sound block it is made on demand.
PipelineTable::Diagnosed& PipelineTable::diagnosisOf(PipelineIndex index)
{
    const Block block = Block::of(index / blockSize, m_size);
    std::vector<Diagnosed>& entries = m_diagnosed[block.number];
    for (std::size_t i = block.first + entries.size(); i < block.end; ++i) {
        const PipelineRow row = rowAt(i);
        entries.push_back({row, m_file.slice(placeOfList(row)), std::string(pso::ByteReader(listOf(row)).text())});
    }
    return entries[index - block.first];
}

/// Gives a placeholder to each pipeline whose name is lost or taken.
void PipelineTable::diagnoseNames()
{
    std::vector<std::string_view> names;
    std::unordered_set<std::string_view> taken(m_size);
    std::vector<PipelineIndex> unnamed;
    for (PipelineIndex i = 0; i < m_size; ++i) {
        const bool isLost = !m_diagnosed[i / blockSize].empty() && !diagnosisOf(i).name;
        if (isLost || !taken.insert(names.emplace_back((*this)[i].name)).second)
            unnamed.push_back(i);
    }
    for (const PipelineIndex index : unnamed) {
        Diagnosed& entry = diagnosisOf(index);
        entry.name.reset();
        entry.placeholder = fmt::format("(pipeline {})", index + 1);
        while (taken.contains(entry.placeholder))
            entry.placeholder += '\'';
        if (entry.causes.empty())
            entry.causes.push_back(m_log.add(Code::unreadableRecord, placeOfRow(index),
                                             "Pipeline {} has a malformed row, or the name of an earlier one.",
                                             entry.placeholder));
    }
    diagnoseNameIndex(unnamed.empty() ? names : std::span<const std::string_view>());
}

/// With every name, the index can be built again and compared. Otherwise only its CRCs can be checked.
void PipelineTable::diagnoseNameIndex(std::span<const std::string_view> names)
{
    const Section& section = m_file.directory().names();
    const bool hasEveryName = names.size() == m_file.directory().pipelines().length / PipelineRow::size;
    const Blob right = hasEveryName ? buildNameIndex(names) : Blob();
    for (Place place{section.offset, NameBucket::size}; place.offset < section.end() && m_file.holds(place);
         place.offset += place.size) {
        if (right.size() != section.length) {
            m_file.takeSealed(place, [] { return std::string("the name index"); }, [](Bytes) { return false; });
            continue;
        }
        const Bytes bucket = Bytes(right).subspan(place.offset - section.offset, place.size);
        if (const auto cause = m_file.expect(place.offset, bucket, "the name index")) {
            const auto decoded = NameBucket::read(bucket);
            for (const NameBucket::Entry& entry : decoded.used())
                diagnosisOf(entry.pipeline).causes.push_back(*cause);
        }
    }
}

/// In a large table a sound row is too small to see on a map, and a region for each would outweigh the rows.
void PipelineTable::addRegions(std::vector<Region>& regions) const
{
    constexpr PipelineIndex mostMapped = 20'000;
    const auto from = [](const Place& first, const Place& last) {
        return Place{first.offset, last.end() - first.offset};
    };
    for (std::size_t number = 0; number < m_diagnosed.size(); ++number) {
        const Block block = Block::of(number, m_size);
        if (m_size > mostMapped && m_diagnosed[number].empty()) {
            regions.push_back(
                {from(placeOfRow(block.first), placeOfRow(block.end - 1)), Region::Kind::pipeline, "Pipeline table"});
            regions.push_back({from(placeOfList(rowAt(block.first)), placeOfList(rowAt(block.end - 1))),
                               Region::Kind::pipeline, "Component lists"});
            continue;
        }
        for (auto i = static_cast<PipelineIndex>(block.first); i < block.end; ++i) {
            regions.push_back({placeOfRow(i), Region::Kind::pipeline, "Pipeline row", i});
            if (const auto row = (*this)[i].row)
                regions.push_back({placeOfList(*row), Region::Kind::pipeline, "Component list", i});
        }
    }
}

} // namespace psokiln::psoa
