#pragma once

#include <psokiln/pso/pipeline.h>

/// The optional section of a .psoa that holds tags and use counts.
namespace psokiln::pso {

/// What some pipelines have in common.
struct Usage {
    std::vector<Tag> tags;
    std::optional<std::uint64_t> count; ///< How often each was used, if that was counted.
    std::vector<std::string_view> names;
};

/// Leaves out those that say nothing, and joins neighbours that say the same. Empty if none is left.
Blob encodeUsage(std::span<const Usage> groups);
/// The names lie in `section`.
Result<std::vector<Usage>> decodeUsage(Bytes section);

} // namespace psokiln::pso
