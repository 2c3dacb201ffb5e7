#include "formats/psoa/component_reader.h"

#include "base/parallel.h"
#include "formats/allowance.h"
#include "formats/zlib_stream.h"
#include "pso/text.h"

namespace psokiln::psoa {
namespace {

using namespace layout;

/// The row's component, if `padded` is that followed by zeros. It may lie in `inflated`.
std::optional<Bytes> contentOf(const ComponentRow& row, Bytes padded, Blob& inflated)
{
    Bytes content = padded.first(row.storedSize);
    if (row.encoding == Encoding::zlib) {
        if (inflateZlib(content, row.contentSize, inflated) != Inflation::done)
            return std::nullopt;
        content = inflated;
    }
    // Where the stored CRC is the content's, it has been checked already.
    const bool crcHolds =
        (row.encoding == Encoding::plain && pso::crc32(padded.last(row.padding), row.contentCrc) == row.storedCrc) ||
        pso::crc32(content) == row.contentCrc;
    const bool isRight = content.size() == row.contentSize && crcHolds && pso::contentId(content) == row.id &&
                         std::ranges::count(padded.last(row.padding), 0) == row.padding;
    return isRight ? std::optional(content) : std::nullopt;
}

bool isContentOf(const ComponentRow& row, Bytes padded)
{
    Blob inflated;
    return contentOf(row, padded, inflated).has_value();
}

/// Only the start is looked at: walking every instruction would take longer than all the other checks.
bool startsLikeBytecode(Bytes content)
{
    return pso::asText(content).starts_with("DXBC") || pso::asText(content).starts_with("\x03\x02\x23\x07");
}

class ComponentReader {
public:
    ComponentReader(CheckedFile& file, DamageLog& log, Archive& archive, std::vector<Region>& regions)
        : m_file(file), m_log(log), m_archive(archive), m_regions(regions)
    {
    }

    Result<ReadComponents> run(Job& job)
    {
        readRows();
        KILN_CHECK(checkInflatedSize());
        m_regions.reserve(m_rows.size());
        KILN_CHECK(readContents(job));
        for (std::size_t i = 0; i < m_rows.size(); ++i) {
            if (!m_rows[i])
                continue;
            const auto translate = [&](ComponentIndex row) {
                return row < m_rows.size() ? m_result.rows[row].index : noComponent;
            };
            m_archive.components.edit(m_result.rows[i].index).provenance = translate(m_rows[i]->provenance);
            m_archive.components.edit(m_result.rows[i].index).bytecode = translate(m_rows[i]->bytecode);
        }
        return std::move(m_result);
    }

private:
    enum class Content : std::uint8_t { failed, sound, notBytecode };

    void readRows()
    {
        const Section& table = m_file.directory().components();
        const std::size_t count = std::min(table.length, m_file.size()) / ComponentRow::size;
        m_rows.reserve(count);
        m_result.rows.reserve(count);

        for (Place place{table.offset, ComponentRow::size}; place.offset < table.end() && m_file.holds(place);
             place.offset += place.size)
            readRow(place);
    }

    Result<> checkInflatedSize() const
    {
        Allowance allowance({.mebibytes = 512, .timesFileSize = 64}, m_archive.files);
        for (const auto& row : m_rows) {
            if (row && row->encoding == Encoding::zlib)
                allowance.take(row->contentSize);
        }
        return allowance.check();
    }

    Result<> readContents(Job& job)
    {
        std::vector<Content> contents(m_rows.size());
        const auto judge = [&](const Block& block) {
            for (std::size_t i = block.first; i < block.end; ++i)
                contents[i] = m_rows[i] ? judgeContent(*m_rows[i]) : Content::failed;
        };
        // Each core takes neighbours, so that it reads ahead, and does not wait for pages that another is mapping.
        const std::size_t run = std::clamp<std::size_t>(m_rows.size() / 64, 1, blockSize);
        KILN_CHECK(forEachBlock(m_rows.size(), "Checking components", job, judge, run));
        if (std::ranges::count(contents, Content::failed) > 0)
            indexByStoredCrc();
        for (std::size_t i = 0; i < m_rows.size(); ++i) {
            KILN_CHECK(job.advance("Reading components", i, m_rows.size()));
            if (m_rows[i])
                addComponent(*m_rows[i], contents[i], m_result.rows[i]);
        }
        return {};
    }

    /// By the name of its source, if the file has a sound record of that.
    std::string describe(const ComponentRow& row) const
    {
        Blob inflated;
        const auto& origin = row.provenance < m_rows.size() ? m_rows[row.provenance] : std::nullopt;
        const auto record = origin && origin->kind == ComponentKind::provenance && m_file.holds(placeOf(*origin))
                                ? contentOf(*origin, m_file.slice(placeOf(*origin)).view(), inflated)
                                : std::nullopt;
        return fmt::format("{} {}", pso::lowerCase(label(row.kind)),
                           record ? std::string(pso::ByteReader(*record).text()) : toString(row.id).substr(0, 8));
    }

    Place placeOf(const ComponentRow& row) const
    {
        return {m_file.directory().data().offset + row.offset, std::uint64_t{row.storedSize} + row.padding};
    }

    bool isPlausible(const ComponentRow& row) const
    {
        return row.offset >= m_dataUsed && pso::fits(row.offset, placeOf(row).size, m_file.directory().data().length) &&
               row.contentSize > 0 && row.contentSize <= pso::maxComponentSize &&
               row.kind <= ComponentKind::provenance && row.encoding <= Encoding::zlib;
    }

    void readRow(const Place& place)
    {
        const auto what = [] { return std::string("the component table"); };
        const auto taken = m_file.takeSealed(place, what, [&](Bytes trial) {
            const auto row = ComponentRow::read(trial);
            return isPlausible(row) && m_file.holds(placeOf(row)) &&
                   isContentOf(row, m_file.slice(placeOf(row)).view());
        });
        auto& entry = m_result.rows.emplace_back();
        auto& row = m_rows.emplace_back();
        if (taken.cause)
            entry.causes.push_back(*taken.cause);
        if (!taken.bytes)
            return;
        if (const auto candidate = ComponentRow::read(taken.bytes->view()); isPlausible(candidate)) {
            row = candidate;
            m_dataUsed = row->offset + placeOf(*row).size;
        } else {
            entry.causes.push_back(m_log.add(Code::unreadableRecord, place,
                                             "A row of the component table passes its CRC but makes no sense."));
        }
    }

    void indexByStoredCrc()
    {
        for (std::size_t i = 0; i < m_rows.size(); ++i) {
            if (const auto& row = m_rows[i])
                m_rowByStoredCrc.emplace(row->encoding == Encoding::plain ? row->contentCrc : row->storedCrc, i);
        }
    }

    /// The row whose sound bytes lie where those of `row` should.
    const ComponentRow* intruderAt(const ComponentRow& row) const
    {
        const SharedBytes found = m_file.slice({placeOf(row).offset, row.storedSize});
        const auto match = m_rowByStoredCrc.find(pso::crc32(found.view()));
        if (match == m_rowByStoredCrc.end())
            return nullptr;
        ComponentRow other = *m_rows[match->second];
        other.padding = 0;
        return other.id != row.id && other.storedSize == row.storedSize && isContentOf(other, found.view())
                   ? &*m_rows[match->second]
                   : nullptr;
    }

    bool isSwap(const ComponentRow& row, const ComponentRow& other) const
    {
        return m_file.holds(placeOf(other)) && intruderAt(other) == &row;
    }

    Cause reportIntruder(const ComponentRow& row, const ComponentRow& other)
    {
        const Place here{placeOf(row).offset, row.storedSize};
        const Place there{placeOf(other).offset, row.storedSize};
        if (!isSwap(row, other))
            return m_log.add(Code::foreignComponent, here, "The place of {} holds a sound copy of {} instead.",
                             describe(row), describe(other));
        return remembered(m_swaps, std::min(here.offset, there.offset), [&] {
            return m_log.add({
                .code = Code::swappedComponents,
                .message = fmt::format("The bytes of {} and {} are sound, but each lies in the other's place.",
                                       describe(row), describe(other)),
                .place = here,
                .patches = {{here.offset, here.size, m_file.slice(there)},
                            {there.offset, there.size, m_file.slice(here)}},
            });
        });
    }

    /// Costs one CRC, where checkContent() goes on to ask why.
    Content judgeContent(const ComponentRow& row) const
    {
        const Bytes padded = m_file.viewOf(placeOf(row));
        const std::uint32_t crc = padded.empty() ? 0 : pso::crc32(padded.first(row.storedSize));
        Blob inflated;
        const bool crcsHold = !padded.empty() && (row.encoding != Encoding::plain || crc == row.contentCrc) &&
                              pso::crc32(padded.last(row.padding), crc) == row.storedCrc;
        const auto content = crcsHold ? contentOf(row, padded, inflated) : std::nullopt;
        if (!content)
            return Content::failed;
        const bool isBytecode = row.kind == ComponentKind::shader && m_archive.target == pso::bytecodeTarget;
        return isBytecode && !startsLikeBytecode(*content) ? Content::notBytecode : Content::sound;
    }

    Cause reportNotBytecode(const ComponentRow& row)
    {
        return m_log.add(Code::malformedShader, placeOf(row),
                         "The content of {} is not SPIR-V, DXBC or DXIL, so no driver would take it.", describe(row));
    }

    /// Why the content is wrong, if it is. Damage to the padding alone is logged, and harms nothing.
    std::optional<Cause> checkContent(const ComponentRow& row, Component& component)
    {
        const Place place = placeOf(row);
        if (!m_file.holds(place))
            return m_file.cut();
        const SharedBytes padded = m_file.slice(place);
        const std::uint32_t crc = pso::crc32(padded.view().first(row.storedSize));
        component.checksum.computed = crc;
        if (pso::crc32(padded.view().last(row.padding), crc) == row.storedCrc) {
            if (isContentOf(row, padded.view()))
                return std::nullopt;
            return m_log.add(Code::unreadableRecord, place,
                             "The bytes of {} pass their CRC but do not match its content id.", describe(row));
        }
        if (row.encoding == Encoding::plain && crc == row.contentCrc) {
            m_file.expect(place.end() - row.padding, Blob(row.padding), "the padding after " + describe(row));
            return std::nullopt;
        }
        // One wrong byte can turn a small group into a copy of another. That is still one wrong byte.
        const auto confirm = [&](Bytes trial) { return isContentOf(row, trial); };
        if (const ComponentRow* other = intruderAt(row);
            other && (isSwap(row, *other) || !findDamagedByte(padded.view(), row.storedCrc, confirm)))
            return reportIntruder(row, *other);
        return m_file.take(place, row.storedCrc, [&] { return describe(row); }, confirm, row.padding).cause;
    }

    void addComponent(const ComponentRow& row, Content content, ReadComponents::Entry& entry)
    {
        const Place place = placeOf(row);
        const bool isPlain = row.encoding == Encoding::plain;
        Component component{{row.kind, row.id, row.contentCrc, row.contentSize}};
        component.checksum.stored = isPlain ? row.contentCrc : row.storedCrc;
        component.place = Place{place.offset, row.storedSize};
        m_archive.isCompressed = m_archive.isCompressed || !isPlain;
        if (content != Content::failed)
            component.checksum.computed =
                isPlain || row.padding == 0 ? *component.checksum.stored : pso::crc32(m_file.viewOf(*component.place));
        if (const auto cause = content == Content::sound    ? std::nullopt
                               : content == Content::failed ? checkContent(row, component)
                                                            : reportNotBytecode(row)) {
            entry.causes.push_back(*cause);
            if (content == Content::failed)
                m_result.damaged.push_back({place.offset, row});
            component.status = Status::damaged;
            entry.index = m_archive.components.addUnmatched(std::move(component));
            if (m_file.holds(place))
                m_log[*cause].component = entry.index;
        } else {
            component.stored = m_file.slice(*component.place);
            component.decoder = isPlain ? nullptr : pso::inflate;
            entry.index = m_archive.components.add(std::move(component));
        }
        m_regions.push_back({place, row.kind == ComponentKind::shader ? Region::Kind::shader : Region::Kind::state,
                             label(row.kind), noPipeline, entry.index});
    }

    CheckedFile& m_file;
    DamageLog& m_log;
    Archive& m_archive;
    std::vector<Region>& m_regions;
    std::vector<std::optional<ComponentRow>> m_rows;
    std::unordered_map<std::uint32_t, std::size_t> m_rowByStoredCrc;
    std::unordered_map<std::uint64_t, Cause> m_swaps;
    std::uint64_t m_dataUsed = 0; // Components never overlap, so checking them all is linear.
    ReadComponents m_result;
};

} // namespace

Result<ReadComponents> readComponents(CheckedFile& file, DamageLog& log, Archive& archive, std::vector<Region>& regions,
                                      Job& job)
{
    return ComponentReader(file, log, archive, regions).run(job);
}

} // namespace psokiln::psoa
