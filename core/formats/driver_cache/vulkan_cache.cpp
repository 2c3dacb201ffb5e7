#include "base/wording.h"
#include "formats/driver_cache/driver_cache.h"

namespace psokiln::driver_cache {
namespace {

constexpr std::uint32_t vulkanHeaderSize = 32;
constexpr std::uint32_t godotMagic = 869;
constexpr std::size_t godotHeaderSize = 48;
constexpr std::size_t longestEngineHeader = 256;

bool hasVulkanHeaderAt(Bytes file, std::size_t offset)
{
    pso::ByteReader in(file, offset);
    return in.u32() == vulkanHeaderSize && in.u32() == 1;
}

bool isGodots(Bytes file)
{
    return pso::ByteReader(file).u32() == godotMagic && pso::isKnownVendor(pso::ByteReader(file, 16).u32());
}

/// Behind an engine's own header, only a vendor that is known tells it from chance.
std::optional<std::size_t> findVulkanHeader(Bytes file)
{
    for (std::size_t offset = 0; offset <= longestEngineHeader; offset += 4) {
        if (hasVulkanHeaderAt(file, offset) &&
            (offset == 0 || pso::isKnownVendor(pso::ByteReader(file, offset + 8).u32())))
            return offset;
    }
    return std::nullopt;
}

/// MurmurHash3's 32-bit form.
std::uint32_t murmurHash(Bytes bytes, std::uint32_t hash)
{
    const auto scrambled = [](std::uint32_t word) { return std::rotl(word * 0xcc9e'2d51, 15) * 0x1b87'3593; };
    pso::ByteReader in(bytes);
    while (in.remaining() >= 4)
        hash = std::rotl(hash ^ scrambled(in.u32()), 13) * 5 + 0xe654'6b64;
    std::uint32_t rest = 0;
    for (int shift = 0; in.remaining() > 0; shift += 8)
        rest |= std::uint32_t{in.u8()} << shift;
    hash ^= scrambled(rest) ^ static_cast<std::uint32_t>(bytes.size());
    hash = (hash ^ hash >> 16) * 0x85eb'ca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2'ae35;
    return hash ^ hash >> 16;
}

std::string versionText(std::uint32_t vendorId, std::uint32_t version)
{
    constexpr std::uint32_t nvidia = 0x10de;
    return vendorId == nvidia ? fmt::format("{}.{:02}", version >> 22, version >> 14 & 0xff)
                              : fmt::format("{}.{}.{}", version >> 22, version >> 12 & 0x3ff, version & 0xfff);
}

pso::Driver driverAt(Bytes file, std::size_t header)
{
    pso::ByteReader in(file, header + 8);
    pso::Driver driver{in.u32(), in.u32()};
    std::ranges::copy(in.take(driver.uuid.size()), driver.uuid.begin());
    return driver;
}

Reading readGodot(Bytes file)
{
    constexpr std::uint32_t seed = 0x07f0'7c65;
    pso::ByteReader in(file, 4);
    const std::uint64_t size = in.u32();
    const std::uint64_t hash = in.u64();
    pso::Driver driver{in.u32(), in.u32()};
    driver.version = versionText(driver.vendorId, in.u32());
    std::ranges::copy(in.take(driver.uuid.size()), driver.uuid.begin());

    const Bytes rest = file.subspan(std::min(file.size(), godotHeaderSize));
    Reading reading{"Godot's Vulkan pipeline cache", {CacheFacts::Kind::godot, CacheFacts::Wholeness::proved, driver}};
    reading.facts.payloadBytes = rest.size() - std::min<std::size_t>(rest.size(), vulkanHeaderSize);
    driver.version.clear();
    if (file.size() < godotHeaderSize + size)
        reading.addDamage(
            Code::cutTail,
            fmt::format("The cache lacks its last {}.", counted(godotHeaderSize + size - file.size(), "byte")),
            {file.size(), 0});
    else if (murmurHash(rest.first(size), seed) != hash)
        reading.addDamage(Code::damagedCache, "The cache fails the hash that Godot stored with it.",
                          {godotHeaderSize, size});
    else if (driverAt(file, godotHeaderSize) != driver)
        reading.addDamage(Code::damagedCache,
                          "Godot's header names another GPU or driver than the cache behind it does.",
                          {0, godotHeaderSize});
    else if (rest.size() > size)
        reading.addDamage(Code::trailingBytes,
                          fmt::format("The cache is followed by {}.", counted(rest.size() - size, "byte")),
                          {godotHeaderSize + size, rest.size() - size});
    return reading;
}

} // namespace

bool isVulkanCache(Bytes file)
{
    return isGodots(file) || findVulkanHeader(file);
}

Reading readVulkan(Bytes file)
{
    if (isGodots(file))
        return readGodot(file);
    const std::size_t header = *findVulkanHeader(file);
    Reading reading{header == 0 ? "Vulkan pipeline cache"
                                : fmt::format("Probably a Vulkan pipeline cache, behind {} of an engine's own",
                                              counted(header, "byte")),
                    {.driver = driverAt(file, header)}};
    if (file.size() < header + vulkanHeaderSize) {
        reading.facts.driver.reset();
        reading.addDamage(Code::cutTail, "The cache ends within its header.", {file.size(), 0});
    } else {
        reading.facts.payloadBytes = file.size() - header - vulkanHeaderSize;
    }
    return reading;
}

} // namespace psokiln::driver_cache
