#include "formats/driver_cache/driver_cache.h"

#include <unordered_set>

namespace psokiln::driver_cache {
namespace {

using pso::ByteReader;

constexpr std::uint8_t knownProtonVersion = 4;
constexpr std::size_t protonHeaderSize = 48;
constexpr std::uint32_t pipelineEntry = 2;
constexpr std::uint32_t compatibilityChunk = 5;

using ShaderHashes = std::unordered_set<std::uint64_t>;

constexpr std::uint64_t paddedTo8(std::uint64_t size)
{
    return (size + 7) / 8 * 8;
}

/// FNV-1 over the bytes, and then over four whole words.
std::uint64_t entryChecksum(Bytes data, std::uint64_t key, std::uint32_t type)
{
    std::uint64_t hash = 0xcbf2'9ce4'8422'2325;
    const auto feed = [&](std::uint64_t value) { hash = (hash * 0x100'0000'01b3) ^ value; };
    std::ranges::for_each(data, feed);
    std::ranges::for_each(std::array<std::uint64_t, 4>{key & 0xffff'ffff, key >> 32, data.size(), type}, feed);
    return hash;
}

/// False if the blob ends within a chunk.
bool addShadersOfBlob(Bytes blob, ShaderHashes& shaders)
{
    ByteReader in(blob, protonHeaderSize);
    while (in.remaining() > 0) {
        const std::uint32_t kind = in.u32() & 0xffff;
        const Bytes chunk = in.take(paddedTo8(in.u32()));
        // After the hashes of the state and of the root signature.
        for (ByteReader hashes(chunk, 16); kind == compatibilityChunk && hashes.remaining() > 0;)
            shaders.insert(hashes.u64());
    }
    shaders.erase(0);
    return in.ok();
}

void readStream(Bytes file, Reading& reading)
{
    reading.facts.wholeness = CacheFacts::Wholeness::proved;
    std::uint64_t pipelines = 0;
    ShaderHashes shaders;
    ByteReader in(file, protonHeaderSize);
    for (std::uint64_t number = 1; in.remaining() > 0; ++number) {
        const std::uint64_t start = file.size() - in.remaining();
        const std::uint64_t key = in.u64();
        const std::uint64_t checksum = in.u64();
        const std::uint32_t size = in.u32();
        const std::uint32_t type = in.u32();
        const Bytes padded = in.take(paddedTo8(size));
        if (!in.ok()) {
            reading.addDamage(
                Code::cutTail,
                fmt::format("The cache ends within entry {}, as after a crash. vkd3d-proton uses those before it.",
                            number),
                {start, file.size() - start});
        } else if (entryChecksum(padded.first(size), key, type) != checksum) {
            reading.addDamage(
                Code::damagedCache,
                fmt::format("Entry {} fails its checksum. vkd3d-proton uses only those before it.", number),
                {start, file.size() - in.remaining() - start});
            break;
        } else if (type == pipelineEntry) {
            ++pipelines;
            addShadersOfBlob(padded.first(size), shaders);
        }
    }
    reading.facts.pipelines = pipelines;
    reading.facts.shaders = shaders.size();
}

void readBlob(Bytes file, Reading& reading)
{
    ShaderHashes shaders;
    if (!addShadersOfBlob(file, shaders))
        reading.addDamage(Code::cutTail, "The blob ends within one of its parts.", {file.size(), 0});
    reading.facts.pipelines = 1;
    reading.facts.shaders = shaders.size();
}

void readLibrary(Bytes file, Reading& reading)
{
    constexpr std::size_t libraryHeaderSize = 56;
    ByteReader counts(file, 12);
    std::uint64_t items = counts.u32();
    items += counts.u32();
    reading.facts.pipelines = counts.u32();
    items += *reading.facts.pipelines;

    ByteReader rest(file, libraryHeaderSize);
    ByteReader table(rest.take(items * 16));
    bool isWhole = rest.ok();
    while (table.remaining() > 0) {
        const std::uint64_t offset = table.u64();
        table.u32();
        isWhole = pso::fits(offset, table.u32(), rest.remaining()) && isWhole;
    }
    if (!isWhole)
        reading.addDamage(Code::cutTail, "The library lists more than the file holds.", {file.size(), 0});
}

} // namespace

bool isVkd3dProtonCache(Bytes file)
{
    const std::string_view text = pso::asText(file);
    return (text.starts_with("VKS") || text.starts_with("VKB") || text.starts_with("VKL")) && file.size() > 3 &&
           file[3] < ' ';
}

Reading readVkd3dProton(Bytes file)
{
    const char kind = pso::asText(file)[2];
    Reading reading{kind == 'S'   ? "vkd3d-proton's cache"
                    : kind == 'B' ? "vkd3d-proton's blob of one pipeline"
                                  : "vkd3d-proton's pipeline library",
                    {CacheFacts::Kind::vkd3dProton}};
    if (file[3] != knownProtonVersion) {
        reading.description += fmt::format(", of version {}, whose layout is not known", file[3]);
        reading.facts.build = fmt::format("format {}", file[3]);
        return reading;
    }

    ByteReader in(file, 4);
    pso::Driver driver{in.u32(), in.u32()};
    in.take(kind == 'L' ? 12 : 4);
    const std::uint64_t build = in.u64();
    const std::uint64_t interfaceKey = in.u64();
    std::ranges::copy(in.take(driver.uuid.size()), driver.uuid.begin());
    if (!in.ok()) {
        reading.addDamage(Code::cutTail, "The cache ends within its header.", {file.size(), 0});
        return reading;
    }
    reading.facts.driver = driver;
    reading.facts.build = fmt::format("{:015x}", build);
    reading.facts.settings = fmt::format("{:016x}", interfaceKey);
    reading.facts.payloadBytes = in.remaining();
    (kind == 'S' ? readStream : kind == 'B' ? readBlob : readLibrary)(file, reading);
    return reading;
}

} // namespace psokiln::driver_cache
