#pragma once

#include <psokiln/pso/bytes.h>

#include <string>

namespace psokiln::pso {

/// What a component is known by: XXH3-64 of its bytes.
enum class ContentId : std::uint64_t {};

ContentId contentId(Bytes bytes);

/// The same hash, of an array of integers or ids.
ContentId contentIdOf(const auto& words)
{
    return contentId({reinterpret_cast<const std::uint8_t*>(std::data(words)), std::span(words).size_bytes()});
}

/// Sixteen lower-case hex digits.
std::string toString(ContentId id);

/// zlib's CRC-32. Pass an earlier result as `previous` to continue it.
std::uint32_t crc32(Bytes bytes, std::uint32_t previous = 0);

} // namespace psokiln::pso
