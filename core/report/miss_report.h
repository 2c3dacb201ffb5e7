#pragma once

#include "compare/misses.h"

/// `bundle` may be null.
namespace psokiln::json {
std::string misses(std::span<const Miss> misses, const Archive& recorded, const Archive* bundle);
}

namespace psokiln::text {
std::string misses(std::span<const Miss> misses, const Archive& recorded, const Archive* bundle);
std::string summary(std::span<const Miss> misses);
/// "Like 123, but for raster.cull", or why there is nothing like it.
std::string nearestInBundle(const Miss& miss, const Archive& bundle);
/// The log's own words on it, if any: "Too Late, in BasePass".
std::string circumstances(const LoggedMiss& logged);
} // namespace psokiln::text
