#pragma once

#include <psokiln/pso/bytes.h>
#include <psokiln/pso/error.h>

namespace psokiln::pso {

using Uuid = std::array<std::uint8_t, 16>;

/// A GPU and its driver, as far as they decide whether a pipeline cache is of use.
struct Driver {
    std::uint32_t vendorId = 0;
    std::uint32_t deviceId = 0;
    Uuid uuid{};            ///< The driver's pipelineCacheUUID.
    std::string deviceName; ///< Empty if it is not known, like the version.
    std::string version;

    /// "AMD, device 0x731f", with the device's name if that is known.
    std::string describeGpu() const;
    bool operator==(const Driver&) const = default;
};

/// "AMD". For one that is not known, "vendor 0x1234".
std::string vendorName(std::uint32_t vendorId);
bool isKnownVendor(std::uint32_t vendorId);
std::string toString(const Uuid& uuid);

/// One reason why a cache is of no use somewhere.
struct CacheMismatch {
    std::string_view field; ///< A literal: "vendor", "device", "driver".
    std::string cached;
    std::string present;
    std::string message;
};

/// The first of vendor, device and driver that differs. Each makes the later ones differ too.
std::optional<CacheMismatch> compareDrivers(const Driver& cached, const Driver& present);

/// What a driver has compiled for an archive's pipelines.
struct DriverCache {
    Driver driver;
    /// The choices of whoever made it that change what the driver compiles, as words with spaces between.
    std::string settings;
    std::uint64_t pipelineSum = 0; ///< Of the CRCs of the archive's pipelines, when it was made.
    SharedBytes data;

    /// Encodes it as a section of a .psoa.
    Blob encode() const;
    /// The result's data lies in `section`.
    [[nodiscard]] static Result<DriverCache> decode(const SharedBytes& section);
};

} // namespace psokiln::pso
