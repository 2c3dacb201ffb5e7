#include "formats/foz/foz.h"

#include "formats/foz/payload.h"
#include "formats/foz/pipeline_encoder.h"
#include "integrity/line_endings.h"
#include "pso/text.h"

namespace psokiln::foz {
namespace {

bool recognises(Bytes file)
{
    constexpr std::size_t searched = 1U << 20;
    const Bytes start = file.first(std::min(searched, file.size()));
    return pso::asText(file).starts_with(magic.substr(0, std::min<std::size_t>(file.size(), 12))) ||
           findFrame(start, 0) < start.size();
}

std::optional<Blob> restoreRecords(Bytes file)
{
    using Stretch = LineEndingRestorer::Stretch;
    LineEndingRestorer restorer(file);
    Allowance allowance(expansionLimit, std::array{SourceFile{{}, SharedBytes(nullptr, file)}});
    PayloadReader payloads(&allowance);
    Blob original(file.begin(), file.begin() + headerSize);
    for (std::size_t position = headerSize; position < restorer.end();) {
        std::optional<Stretch> stored;
        const auto frame = restorer.restore(position, Frame::size, [&](const Stretch& frameTrial) {
            const Frame trial = Frame::read(frameTrial.bytes, 0);
            stored = !trial.isPlausible()
                         ? std::nullopt
                         : restorer.restore(frameTrial.end, trial.storedSize, [&](const Stretch& payload) {
                               return trial.crc ? pso::crc32(payload.bytes) == trial.crc
                                                : payloads.read(payload.bytes, trial.decodedSize).has_value();
                           });
            return stored.has_value();
        });
        if (!frame)
            return std::nullopt;
        pso::ByteWriter(original).bytes(frame->bytes);
        pso::ByteWriter(original).bytes(stored->bytes);
        position = stored->end;
    }
    return original;
}

/// The header has no line ending to give a conversion away, but compressed bytes have both kinds by chance.
std::optional<TextModeDamage> checkTextMode(Bytes file)
{
    std::size_t withReturn = 0;
    std::size_t without = 0;
    const std::string_view text = pso::asText(file);
    for (std::size_t at = text.find('\n', headerSize);
         at != std::string_view::npos && (withReturn == 0 || without == 0); at = text.find('\n', at + 1))
        ++(text[at - 1] == '\r' ? withReturn : without);
    if ((withReturn == 0) == (without == 0))
        return std::nullopt;
    auto original = restoreRecords(file);
    constexpr std::size_t beyondChance = 4;
    if (original ? pso::sameBytes(*original, file) : withReturn < beyondChance)
        return std::nullopt;
    return TextModeDamage{std::move(original)};
}

/// Of a file such as "06.435f6037afe129bd.json": the tag in hex, and the key.
std::optional<Name> looseRecordName(const Path& path)
{
    const std::string name = pso::lowerCase(fileName(path));
    if (name.size() != 24 || name[2] != '.' || !name.ends_with(".json"))
        return std::nullopt;
    const auto tag = parseKey(std::string(14, '0') + name.substr(0, 2));
    const auto key = parseKey(std::string_view(name).substr(3, 16));
    return tag && key ? std::optional(Name{static_cast<Tag>(*tag), *key}) : std::nullopt;
}

bool isLooseRecord(const Path& path)
{
    return looseRecordName(path).has_value();
}

/// The records get no CRC, since nothing vouches for their files.
Blob joinLooseRecords(std::span<const Companion> records)
{
    Blob file(magic.begin(), magic.end());
    pso::ByteWriter out(file);
    out.u8(currentVersion);
    for (const Companion& record : records) {
        const auto size = static_cast<std::uint32_t>(record.bytes.size());
        out.bytes(Frame{looseRecordName(record.version.path), size, Frame::plain, 0, size}.encode());
        out.bytes(record.bytes.view());
    }
    return file;
}

/// Fossilize's keys identify content, so a donor's record of the same name stands for a lost one, unless the
/// CRC that survives says otherwise.
std::vector<Patch> borrow(const Archive& damaged, const Archive& donor)
{
    const Kept& own = Kept::of(damaged);
    const Kept& other = Kept::of(donor);
    ByName<bool> seen;
    std::vector<Name> wanted;
    for (const Record& record : own.records) {
        if (record.status == Status::damaged)
            wanted.push_back(record.name());
        for (const Reference& needed : record.needs()) {
            if (!own.find(needed.name()))
                wanted.push_back(needed.name());
        }
    }
    std::ranges::sort(wanted, std::greater(), [](const Name& name) { return std::pair(name.tag, name.key); });

    std::vector<Patch> patches;
    Blob added;
    while (!wanted.empty()) {
        const Name name = wanted.back();
        wanted.pop_back();
        const Record* lost = own.find(name);
        const Record* match = other.find(name);
        if (!seen.emplace(name, true).second || !match || match->status == Status::damaged ||
            (lost && lost->status != Status::damaged))
            continue;
        if (lost && lost->frame.storedSize == match->frame.storedSize &&
            lost->frame.decodedSize == match->frame.decodedSize && lost->frame.crc &&
            lost->frame.crc != match->frame.crc)
            continue;
        Blob record = match->frame.encode();
        pso::ByteWriter(record).bytes(match->stored(donor.files).view());
        if (lost && lost->place.size > 0)
            patches.push_back({lost->place.offset, lost->place.size, SharedBytes(std::move(record))});
        else
            pso::ByteWriter(added).bytes(record);
        std::ranges::transform(match->needs(), std::back_inserter(wanted), &Reference::name);
    }
    if (!added.empty()) // Order is free, and the front is safe from a damaged tail.
        patches.insert(patches.begin(), {headerSize, 0, SharedBytes(std::move(added))});
    return patches;
}

} // namespace

constinit const Format format{
    .name = "foz",
    .label = "Fossilize archive",
    .extension = ".foz",
    .readsTogether = true,
    .spansFiles = true,
    .isStream = true,
    .recognises = recognises,
    .checkTextMode = checkTextMode,
    .isLooseRecord = isLooseRecord,
    .joinLooseRecords = joinLooseRecords,
    .read = read,
    .write = write,
    .isSameExtra = isSameExtra,
    .borrow = borrow,
};

const Kept& Kept::of(const Archive& archive)
{
    static const Kept none;
    const Kept* kept = archive.dataOf<Kept>(format.name);
    return kept ? *kept : none;
}

} // namespace psokiln::foz
