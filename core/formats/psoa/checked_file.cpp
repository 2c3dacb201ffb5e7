#include "formats/psoa/checked_file.h"

#include "base/wording.h"

namespace psokiln::psoa {

using namespace layout;

std::optional<Directory> CheckedFile::directoryFrom(Source source) const
{
    const bool isCopy = source == Source::spareCopy;
    const std::uint64_t headerOffset = isCopy ? size() - Header::size : 0;
    const Bytes file = m_file.bytes.view();
    const auto directoryFor = [&](Bytes headerBytes) {
        const Header header = Header::read(headerBytes);
        const std::uint64_t tableSize = header.sectionCount * Section::size;
        return Directory::read(header,
                               pso::ByteReader(file, isCopy ? headerOffset - tableSize : Header::size).take(tableSize));
    };
    const Bytes bytes = pso::ByteReader(file, headerOffset).take(Header::size);
    if (isSealed(bytes) && pso::asText(bytes).starts_with(magic))
        return directoryFor(bytes);
    if (source != Source::mendedHeader || bytes.empty())
        return std::nullopt;
    Blob body(bytes.begin(), bytes.end() - 4);
    const auto damaged = findDamagedByte(body, pso::ByteReader(bytes.last(4)).u32(),
                                         [&](Bytes trial) { return directoryFor(trial).has_value(); });
    if (!damaged)
        return std::nullopt;
    body[damaged->offset] = damaged->rightValue;
    return directoryFor(body);
}

Result<bool> CheckedFile::open()
{
    const Bytes front = pso::ByteReader(m_file.bytes.view()).take(Header::size);
    if (const std::uint32_t found = Header::read(front).formatVersion; isSealed(front) && found > version) {
        return fail(Code::newerVersion, "{} has format version {}, and this PSO Kiln reads up to version {}.",
                    fileName(m_file.path), found, version);
    }
    auto directory = directoryFrom(Source::header);
    if (!directory)
        directory = directoryFrom(Source::spareCopy);
    if (!directory)
        directory = directoryFrom(Source::mendedHeader);
    if (!directory || directory->header.formatVersion > version) {
        const bool isShort = size() < Header::size + Directory::knownSections * Section::size;
        m_log.add({
            .code = isShort ? Code::cutTail : Code::damagedHeader,
            .message =
                isShort
                    ? fmt::format("The file ends after {}, inside its header.", counted(size(), "byte"))
                    : "The header and its copy at the end are both unreadable, so nothing in the file can be found.",
            .place = Place{0, size()},
        });
        return false;
    }
    m_directory = std::move(*directory);
    checkLength();

    Blob header;
    Blob table;
    m_directory.header.appendTo(header);
    for (const Section& section : m_directory.sections)
        section.appendTo(table);
    for (const auto& cause : {expect(0, header, "the header", Code::damagedHeader),
                              expect(Header::size, table, "the section directory", Code::damagedHeader)}) {
        if (cause)
            m_frontDamage.push_back(*cause);
    }
    const std::uint64_t copyOffset = m_directory.sections.back().end();
    expect(copyOffset, table, "the spare copy of the directory", Code::damagedHeader);
    expect(copyOffset + table.size(), header, "the spare copy of the header", Code::damagedHeader);
    return true;
}

void CheckedFile::checkLength()
{
    const std::uint64_t written = m_directory.header.fileSize;
    Finding finding{.expected = counted(written, "byte"), .actual = counted(size(), "byte")};
    if (size() < written) {
        finding.code = Code::cutTail;
        finding.message = fmt::format("The file is cut short: the last {} of its {} are missing.",
                                      grouped(written - size()), finding.expected);
        finding.place = Place{size(), 0};
        m_cut = m_log.add(std::move(finding));
    } else if (size() > written) {
        finding.code = Code::trailingBytes;
        finding.message =
            fmt::format("The archive is followed by {} that are no part of it.", counted(size() - written, "byte"));
        finding.place = Place{written, size() - written};
        finding.patches = {{written, size() - written, {}}};
        m_log.add(std::move(finding));
    }
}

CheckedFile::Taken CheckedFile::takeSealed(const Place& place, const Describe& what, const SecondCheck& confirm)
{
    if (!holds(place))
        return {std::nullopt, cut()};
    const SharedBytes bytes = slice(place);
    if (isSealed(bytes.view()))
        return {bytes, std::nullopt};
    auto [cause, right] = m_log.diagnose({
        .place = {place.offset, place.size - 4},
        .expectedCrc = pso::ByteReader(bytes.view().last(4)).u32(),
        .crcOffset = place.end() - 4,
        .what = what(),
        .confirm = confirm,
        .record = place,
    });
    return {right ? std::optional(SharedBytes(std::move(*right))) : std::nullopt, cause};
}

CheckedFile::Taken CheckedFile::take(const Place& place, std::uint32_t crc, const Describe& what,
                                     const SecondCheck& confirm, std::uint32_t padding)
{
    if (!holds(place))
        return {std::nullopt, cut()};
    if (SharedBytes bytes = slice(place); pso::crc32(bytes.view()) == crc)
        return {std::move(bytes), std::nullopt};
    auto [cause, right] =
        m_log.diagnose({.place = place, .expectedCrc = crc, .what = what(), .confirm = confirm, .padding = padding});
    return {right ? std::optional(SharedBytes(std::move(*right))) : std::nullopt, cause};
}

std::optional<Cause> CheckedFile::expect(std::uint64_t offset, Bytes right, const std::string& what, Code several)
{
    const Place place{offset, right.size()};
    if (right.empty() || (holds(place) && pso::sameBytes(slice(place).view(), right)))
        return std::nullopt;
    if (holds(place))
        return m_log.correct(place, right, what, several);
    // What the cut took can be put back only where it follows on from what is left.
    Finding& finding = m_log[cut()];
    const std::uint64_t mendedUpTo =
        finding.patches.empty() ? size() : finding.patches.back().offset + finding.patches.back().size;
    if (offset <= mendedUpTo && offset >= m_directory.sections.back().end())
        finding.patches.push_back({offset, right.size(), SharedBytes::copyOf(right)});
    return cut();
}

} // namespace psokiln::psoa
