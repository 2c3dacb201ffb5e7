#include "pso/checksum.h"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>
#include <zlib.h>

namespace psokiln::pso {

ContentId contentId(Bytes bytes)
{
    return ContentId{XXH3_64bits(bytes.data(), bytes.size())};
}

std::string toString(ContentId id)
{
    return fmt::format("{:016x}", static_cast<std::uint64_t>(id));
}

std::uint32_t crc32(Bytes bytes, std::uint32_t previous)
{
    // zlib takes a null pointer as a request to start again.
    return bytes.empty() ? previous : static_cast<std::uint32_t>(crc32_z(previous, bytes.data(), bytes.size()));
}

} // namespace psokiln::pso
