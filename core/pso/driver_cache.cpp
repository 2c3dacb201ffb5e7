#include <psokiln/pso/checksum.h>
#include <psokiln/pso/driver_cache.h>

#include <fmt/format.h>

namespace psokiln::pso {
namespace {

struct Vendor {
    std::uint32_t id;
    std::string_view name;
};

constexpr Vendor vendors[] = {{0x1002, "AMD"},         {0x10de, "NVIDIA"},   {0x8086, "Intel"},
                              {0x106b, "Apple"},       {0x13b5, "Arm"},      {0x5143, "Qualcomm"},
                              {0x1010, "Imagination"}, {0x14e4, "Broadcom"}, {0x144d, "Samsung"},
                              {0x1414, "Microsoft"},   {0x1ae0, "Google"},   {0x10005, "Mesa software"}};

std::string describeDriver(const Driver& driver)
{
    return driver.version.empty() ? "UUID " + toString(driver.uuid)
                                  : fmt::format("{}, UUID {}", driver.version, toString(driver.uuid));
}

} // namespace

bool isKnownVendor(std::uint32_t vendorId)
{
    return std::ranges::count(vendors, vendorId, &Vendor::id) > 0;
}

std::string vendorName(std::uint32_t vendorId)
{
    const auto known = std::ranges::find(vendors, vendorId, &Vendor::id);
    return known == std::end(vendors) ? fmt::format("vendor {:#x}", vendorId) : std::string(known->name);
}

std::string toString(const Uuid& uuid)
{
    return fmt::format("{:02x}", fmt::join(uuid, ""));
}

std::string Driver::describeGpu() const
{
    const std::string numbers = fmt::format("{}, device {:#06x}", vendorName(vendorId), deviceId);
    return deviceName.empty() ? numbers : fmt::format("{}, {}", numbers, deviceName);
}

std::optional<CacheMismatch> compareDrivers(const Driver& cached, const Driver& present)
{
    const auto mismatch = [](std::string_view field, std::string_view what, std::string from, std::string to) {
        std::string message = fmt::format("The {} differs, so the cache is for {}. It was made with {}; this is {}.",
                                          field, what, from, to);
        return CacheMismatch{field, std::move(from), std::move(to), std::move(message)};
    };
    if (cached.vendorId != present.vendorId)
        return mismatch("vendor", "another maker's GPU", cached.describeGpu(), present.describeGpu());
    if (cached.deviceId != present.deviceId)
        return mismatch("device", "another model of GPU", cached.describeGpu(), present.describeGpu());
    if (cached.uuid != present.uuid)
        return mismatch("driver", "another driver, or another version", describeDriver(cached),
                        describeDriver(present));
    return std::nullopt;
}

Blob DriverCache::encode() const
{
    Blob section;
    ByteWriter out(section);
    out.u32(driver.vendorId);
    out.u32(driver.deviceId);
    out.bytes(driver.uuid);
    out.u64(pipelineSum);
    out.text(driver.deviceName);
    out.text(driver.version);
    out.text(settings);
    out.u64(data.size());
    out.bytes(data.view());
    out.u64(static_cast<std::uint64_t>(contentId(section)));
    return section;
}

Result<DriverCache> DriverCache::decode(const SharedBytes& section)
{
    ByteReader in(section.view());
    DriverCache cache{{in.u32(), in.u32()}};
    std::ranges::copy(in.take(cache.driver.uuid.size()), cache.driver.uuid.begin());
    cache.pipelineSum = in.u64();
    cache.driver.deviceName = in.text();
    cache.driver.version = in.text();
    cache.settings = in.text();
    const std::uint64_t size = in.u64();
    const std::size_t start = section.size() - in.remaining();
    in.take(size);
    // Beside the section's CRC, the id is what proves a repair.
    if (const ContentId id{in.u64()}; !in.finished() || id != contentId(section.view().first(start + size)))
        return fail(ErrorCode::damagedArchive, "The driver's cache in the archive is malformed.");
    cache.data = section.slice(start, size);
    return cache;
}

} // namespace psokiln::pso
