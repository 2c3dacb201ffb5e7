#include "formats/foz/scanner.h"

#include "base/wording.h"
#include "formats/foz/payload_diagnosis.h"

namespace psokiln::foz {
namespace {

/// For reserving memory. Few records are smaller, and room that is never touched costs nothing.
constexpr std::size_t smallRecord = 256;

class Scanner {
public:
    Scanner(std::span<const SourceFile> files, std::uint32_t file, DamageLog& log, Scan& scan)
        : m_source(files[file]),
          m_bytes(m_source.bytes.view()),
          m_file(file),
          m_log(log),
          m_scan(scan),
          m_first(scan.records.size()),
          m_spareEffort(4 * m_bytes.size())
    {
    }

    Result<> run(Job& job)
    {
        KILN_CHECK(checkHeader());
        KILN_CHECK(refuseOtherDatabases());
        if (m_first == 0)
            m_scan.records.reserve(m_bytes.size() / smallRecord);
        std::vector<Record> batch = checkedBatch(headerSize, batchSize(headerSize));
        for (std::uint64_t at = headerSize; at < m_bytes.size() && m_scan.allowance.check();) {
            KILN_CHECK(job.advance("Checking records", at, m_bytes.size()));
            const std::uint64_t end = batch.empty() ? at : batch.back().place.end();
            SideTask next([this, end, size = batchSize(at)] { return checkedBatch(end, size); });
            at = takeBatch(batch, at);
            batch = at == end ? next.get() : checkedBatch(at, batchSize(at));
        }
        KILN_CHECK(m_scan.allowance.check());
        if (m_undecodable > 0 && m_decoded == 0 && m_scan.gaps.empty())
            return notPipelines(
                "one of Fossilize's side files, such as a whitelist, a replay cache or a list of module identifiers");
        diagnosePayloads(m_bytes, m_suspects, m_scan, m_log);
        return {};
    }

private:
    /// What each thread needs to decode payloads.
    struct Decoding {
        RecordDecoder decoder;
        const Record* lastTwin = nullptr; ///< A similar archive mostly has its records in the same order.
    };

    Place place(std::uint64_t from, std::uint64_t to) const { return {from, to - from, m_file}; }

    tl::unexpected<Error> notPipelines(std::string_view what) const
    {
        return fail(Code::notPipelines, "{} is {}. It uses Fossilize's container, but is not a pipeline archive.",
                    m_source.name(), what);
    }

    Result<> checkHeader()
    {
        if (m_bytes.size() < headerSize) {
            m_log.add(Code::cutTail, place(0, m_bytes.size()), "The file ends inside its header.");
            return {};
        }
        // The version byte has no CRC. One far from any that could exist is taken as damage.
        constexpr std::uint8_t farthestVersion = 31;
        const std::uint8_t version = m_bytes[magic.size()];
        const bool isKnown = version >= oldestVersion && version <= currentVersion;
        if (pso::asText(m_bytes).starts_with(magic) && !isKnown && version > 0 && version <= farthestVersion) {
            return fail(version > currentVersion ? Code::newerVersion : Code::olderVersion,
                        "{} has Fossilize format version {}, and PSO Kiln reads {} and {}.", m_source.name(), version,
                        oldestVersion, currentVersion);
        }
        m_scan.version = isKnown ? version : currentVersion;
        const std::string right = std::string(magic) + static_cast<char>(m_scan.version);
        if (!pso::asText(m_bytes).starts_with(right))
            m_log.correct(place(0, headerSize), pso::asBytes(right), "the header", Code::damagedHeader);
        return {};
    }

    /// Mesa's and Proton's caches fill the whole name with a digest, where Fossilize has zeros.
    Result<> refuseOtherDatabases() const
    {
        const std::string_view name = pso::asText(pso::ByteReader(m_bytes, headerSize).take(Frame::nameSize));
        const bool isDigest = !name.empty() && name.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
                              std::ranges::count(name.substr(0, 22), '0') < 18;
        if (isDigest && Frame::read(m_bytes, headerSize).encoding == Frame::plain)
            return notPipelines("a shader disk cache of Mesa's, or a media cache of Proton's");
        return {};
    }

    /// Never more than has been read since a frame last misled, so that the work that is wasted stays linear.
    std::uint64_t batchSize(std::uint64_t at) const
    {
        constexpr std::uint64_t largest = 4U << 20;
        return m_lastMisled == 0 ? largest : std::min(largest, at - m_lastMisled);
    }

    /// The records from `at` on, if their lengths are right. Only their places are filled in.
    std::vector<Record> presumedRecords(std::uint64_t at, std::uint64_t size) const
    {
        const std::uint64_t end = std::clamp<std::uint64_t>(m_bytes.size(), at, at + size);
        std::vector<Record> records;
        records.reserve((end - at) / smallRecord);
        while (at + Frame::size <= end) {
            const std::uint64_t next = at + Frame::size + pso::ByteReader(m_bytes, at + Frame::nameSize).u32();
            if (next > end)
                break;
            records.push_back({.place = place(std::exchange(at, next), next)});
        }
        return records;
    }

    /// Checks and decodes the presumed records on every core, and marks those that fail.
    std::vector<Record> checkedBatch(std::uint64_t at, std::uint64_t size) const
    {
        constexpr std::size_t recordsPerTask = 64;
        std::vector<Record> batch = presumedRecords(at, size);
        Job uncancellable;
        std::ignore = forEachInParallel(blockCount(batch.size(), recordsPerTask), {}, uncancellable, [&] {
            return [&, decoding = std::make_shared<Decoding>(RecordDecoder(m_scan.memory, m_scan.allowance))](
                       std::size_t task) {
                const Block block = Block::of(task, batch.size(), recordsPerTask);
                for (std::size_t i = block.first; i < block.end; ++i) {
                    if (!isSound(batch[i], *decoding))
                        batch[i].status = Status::damaged;
                }
            };
        });
        return batch;
    }

    /// Keeps the records that passed, and diagnoses the others. Gives the offset after them.
    std::uint64_t takeBatch(std::vector<Record>& batch, std::uint64_t at)
    {
        for (Record& record : batch) {
            if (record.place.offset != at) {
                m_lastMisled = at;
                return at;
            }
            if (record.status == Status::damaged) {
                at = step(at);
            } else {
                at = record.place.end();
                ++m_decoded;
                m_scan.records.push_back(std::move(record));
            }
        }
        return batch.empty() ? step(at) : at;
    }

    bool isSound(Record& record, Decoding& decoding) const
    {
        record.frame = Frame::read(m_bytes, record.place.offset);
        if (!record.frame.isPlausible())
            return false;
        const std::uint32_t crc = pso::crc32(payloadAt(m_bytes, record.place));
        return (record.frame.crc == 0 || record.frame.crc == crc) && takePayload(record, crc, decoding) &&
               !record.hasMendedFrame;
    }

    /// Gives a record its content, and the frame that its payload should have. False if that does not decode.
    bool takePayload(Record& record, std::uint32_t crc, Decoding& decoding) const
    {
        const Frame asWritten = record.frame;
        const Bytes stored = payloadAt(m_bytes, record.place);
        record.status = asWritten.crc ? Status::good : Status::unchecked;
        record.computedCrc = crc;
        record.frame.storedSize = static_cast<std::uint32_t>(stored.size());
        if (const Record* twin = decodedTwinOf(asWritten, stored, decoding.lastTwin)) {
            decoding.lastTwin = twin;
            record.content = twin->content;
            return true;
        }
        auto decoded = decoding.decoder.decode(stored, asWritten.decodedSize);
        if (decoded) {
            const auto writtenKey = parseKey(pso::asText(m_bytes.subspan(record.place.offset + 24, 16)));
            record.frame = {decoded->nameUnder(asWritten, writtenKey), record.frame.storedSize, decoded->encoding,
                            asWritten.crc, decoded->size};
            record.content = std::move(decoded->content);
        }
        record.hasMendedFrame = record.frame != asWritten;
        return decoded.has_value();
    }

    /// A sound record of the similar archive with the same frame and the same bytes.
    const Record* decodedTwinOf(const Frame& frame, Bytes stored, const Record* previous) const
    {
        const Record* twin =
            m_similar && frame.name && isKnown(frame.name->tag) ? m_similar->findAfter(previous, *frame.name) : nullptr;
        if (!twin || twin->status == Status::damaged || twin->frame != frame)
            return nullptr;
        // A file that was restored from a text-mode transfer is no longer there as it was read.
        pso::ByteReader its(m_scan.similar->files[twin->place.file].bytes.view(), twin->place.offset + Frame::size);
        return pso::sameBytes(its.take(frame.storedSize), stored) ? twin : nullptr;
    }

    /// True if a record's payload really ends where `record` does.
    bool isWhole(const Frame& frame, const Place& record)
    {
        if (record.size > m_spareEffort) // Wrong lengths must not make the scan quadratic.
            return record.end() <= findFrame(m_bytes, record.offset + 1) && hasSoundPayload(frame, record);
        const bool whole = hasSoundPayload(frame, record);
        m_spareEffort -= whole ? 0 : record.size;
        return whole;
    }

    bool hasSoundPayload(const Frame& frame, const Place& record)
    {
        if (frame.crc != 0)
            return pso::crc32(payloadAt(m_bytes, record)) == frame.crc;
        if (frame.isPlausible() && !isKnown(frame.name->tag))
            return record.end() == m_bytes.size() || Frame::read(m_bytes, record.end()).isPlausible();
        const bool decodes = m_payloads.read(payloadAt(m_bytes, record), frame.decodedSize).has_value();
        m_undecodable += !decodes && frame.isPlausible();
        return decodes;
    }

    /// Works out what starts at `at`, and gives the offset after it.
    std::uint64_t step(std::uint64_t at)
    {
        const Frame frame = Frame::read(m_bytes, at);
        const std::uint64_t size = m_bytes.size();
        const std::uint64_t declaredEnd = at + Frame::size + frame.storedSize;
        if (declaredEnd <= size && isWhole(frame, place(at, declaredEnd)))
            return accept(frame, place(at, declaredEnd));

        const std::uint64_t next = findFrame(m_bytes, at + 1);
        if (next != declaredEnd && next > at + Frame::size && hasSoundPayload(frame, place(at, next)))
            return accept(frame, place(at, next));
        if (next == size && declaredEnd > size && (frame.isPlausible() || startsLikeFrame(at)))
            return cut(frame, place(at, size));
        if (!frame.isPlausible() || next < at + Frame::size)
            return gap(place(at, next));
        if (frame.crc == 0 || declaredEnd > next ||
            (declaredEnd < next && next - declaredEnd < Frame::size && next < size))
            return lose(frame, place(at, next), m_log.range(place(at, next), frame.name->describe()));
        m_suspects.mismatched.push_back(m_scan.records.size());
        m_scan.records.push_back({.frame = frame,
                                  .place = place(at, declaredEnd),
                                  .status = Status::damaged,
                                  .computedCrc = pso::crc32(payloadAt(m_bytes, place(at, declaredEnd)))});
        return declaredEnd;
    }

    bool startsLikeFrame(std::uint64_t at) const
    {
        const std::string_view rest = pso::asText(m_bytes.subspan(at));
        return rest.size() < Frame::size && rest.substr(0, 16).find_first_not_of('0') == std::string_view::npos;
    }

    /// Takes a record whose payload is sound, and checks its frame against that payload.
    std::uint64_t accept(const Frame& asWritten, const Place& at)
    {
        Record record{.frame = asWritten, .place = at};
        const Frame& frame = record.frame;
        if (takePayload(record, asWritten.crc ? asWritten.crc : pso::crc32(payloadAt(m_bytes, at)), m_decoding)) {
            ++m_decoded;
        } else if (frame.name && isKnown(frame.name->tag)) {
            ++m_undecodable;
            return lose(frame, at,
                        m_log.add(Code::unreadableRecord, at,
                                  "The payload of {} passes its CRC, but is not what Fossilize writes, "
                                  "or is past the limits of {} MiB, {} MiB of JSON and {} levels.",
                                  frame.name->describe(), pso::maxComponentSize >> 20, maxJsonSize >> 20,
                                  maxJsonDepth));
        }
        if (!frame.name)
            return gap(at);

        if (asWritten.isPlausible() && asWritten.storedSize == frame.storedSize &&
            differingDigits(asWritten.name->key, frame.name->key) > 8)
            m_suspects.misplaced.emplace_back(m_scan.records.size(), *asWritten.name);
        else if (record.hasMendedFrame)
            reportFrame(record, asWritten);
        m_scan.records.push_back(std::move(record));
        return at.end();
    }

    void reportFrame(const Record& record, const Frame& asWritten)
    {
        const bool isLength =
            asWritten.storedSize != record.frame.storedSize || asWritten.decodedSize != record.frame.decodedSize;
        const std::string what = fmt::format("the {} of {}", isLength ? "length" : "frame", record.name().describe());
        const auto cause = m_log.correct({record.place.offset, Frame::size, m_file}, record.frame.encode(), what,
                                         isLength ? Code::damagedLength : Code::damagedHeader);
        m_log[cause].message += asWritten.storedSize != record.frame.storedSize
                                    ? " The record itself is whole, but other readers lose it and everything after it."
                                    : " The record itself is whole, but other readers lose it.";
    }

    std::uint64_t lose(const Frame& frame, const Place& at, DamageLog::Cause cause)
    {
        m_scan.records.push_back({.frame = frame, .place = at, .status = Status::damaged, .cause = cause});
        return at.end();
    }

    /// The capture layer writes a link just before its object, so the link names an object that is lost whole.
    std::optional<Name> announced() const
    {
        const auto link = m_scan.records.size() > m_first ? m_scan.records.back().link() : std::nullopt;
        return link ? std::optional(link->target) : std::nullopt;
    }

    std::uint64_t cut(const Frame& frame, const Place& at)
    {
        const auto name = frame.name ? frame.name : announced();
        Finding finding{
            .code = Code::cutTail,
            .message = fmt::format("The file is cut short in the middle of {}.", name ? name->describe() : "a record"),
            .place = at};
        if (at.size >= Frame::size) {
            finding.expected = counted(frame.storedSize, "byte");
            finding.actual = counted(at.size - Frame::size, "byte");
            finding.message +=
                fmt::format(" At least {} are missing.", counted(Frame::size + frame.storedSize - at.size, "byte"));
        }
        const auto cause = m_log.add(std::move(finding));
        if (name)
            lose(frame.name ? frame : Frame{name}, frame.name ? at : place(at.offset, at.offset), cause);
        return at.end();
    }

    std::uint64_t gap(const Place& at)
    {
        const auto name = announced();
        const bool followsWholeRecord =
            m_scan.records.size() > m_first && m_scan.records.back().status != Status::damaged;
        // A wrecked last record leaves its payload's end in place, and a link before it; appended bytes do neither.
        const bool mayBeRecord = at.size > Frame::size && (name ? !isPresent(*name) : looksLikeWreckedRecord(at));
        if (at.end() == m_bytes.size() && followsWholeRecord && !mayBeRecord) {
            m_log.add({.code = Code::trailingBytes,
                       .message = fmt::format("The last record is followed by {} that are no record.",
                                              counted(at.size, "byte")),
                       .place = at,
                       .patches = {{at.offset, at.size, {}}}});
            return at.end();
        }
        const auto cause = m_log.range(
            at, name && !isPresent(*name) ? name->describe()
                                          : "records that can no longer be named, perhaps with pipelines among them");
        m_scan.gaps.push_back({at, cause});
        if (name)
            lose(Frame{name}, place(at.offset, at.offset), cause);
        return at.end();
    }

    bool isPresent(const Name& name)
    {
        for (; m_indexed < m_scan.records.size(); ++m_indexed)
            m_present.emplace(m_scan.records[m_indexed].name(), true);
        return m_present.contains(name);
    }

    bool looksLikeWreckedRecord(const Place& at)
    {
        const Frame frame = Frame::read(m_bytes, at.offset);
        return frame.name || frame.storedSize == at.size - Frame::size || m_payloads.read(payloadAt(m_bytes, at), 0);
    }

    const SourceFile& m_source;
    Bytes m_bytes;
    std::uint32_t m_file;
    DamageLog& m_log;
    Scan& m_scan;
    std::size_t m_first; // This file's first record in the scan.
    std::uint64_t m_spareEffort;
    PayloadReader m_payloads{&m_scan.allowance};
    Decoding m_decoding{{m_scan.memory, m_scan.allowance}};
    const Kept* m_similar = m_scan.similar ? &Kept::of(*m_scan.similar) : nullptr;
    std::uint64_t m_lastMisled = 0; // Where a record was found that no frame had led to.
    std::size_t m_decoded = 0;
    std::size_t m_undecodable = 0;
    Suspects m_suspects{m_first};
    ByName<bool> m_present; // Filled only once there is damage.
    std::size_t m_indexed = 0;
};

} // namespace

Result<> scanFiles(std::span<const SourceFile> files, DamageLog& log, Scan& scan, Job& job)
{
    for (std::uint32_t file = 0; file < files.size(); ++file) {
        const std::tuple before(scan.records.size(), scan.version, log.size());
        Result<> scanned = Scanner(files, file, log, scan).run(job);
        if (scanned)
            continue;
        if (scanned.error().code != Code::notPipelines || scan.skippedFiles.size() + 1 == files.size())
            return scanned;
        const auto [records, version, findings] = before;
        scan.records.resize(records);
        scan.version = version;
        scan.skippedFiles.push_back(file);
        log.keepFirst(findings);
        log.add({Code::skippedFile, scanned.error().message + " It is skipped."});
    }
    return {};
}

} // namespace psokiln::foz
