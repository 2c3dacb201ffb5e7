#include <psokiln/pso/checksum.h>

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#ifdef KILN_HAS_LIBDEFLATE
#include <libdeflate.h>
#else
#include <zlib.h>
#endif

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
    // Both libraries take a null pointer as a request to start again.
    if (bytes.empty())
        return previous;
#ifdef KILN_HAS_LIBDEFLATE
    return libdeflate_crc32(previous, bytes.data(), bytes.size());
#else
    return static_cast<std::uint32_t>(crc32_z(previous, bytes.data(), bytes.size()));
#endif
}

} // namespace psokiln::pso
