#pragma once

#include "formats/psoa/psoa.h"

namespace psokiln::psoa {

/// Of full buckets in a row. Only a crafted file has more.
inline constexpr std::size_t longestSpill = 64;

/// True if `index` is what buildNameIndex() makes of names with these hashes, and no name is there twice. Unlike
/// building it again, this reads in order and on every core.
Result<bool> isSoundNameIndex(Bytes index, std::span<const std::uint32_t> hashes,
                              const std::function<bool(PipelineIndex, PipelineIndex)>& haveOneName, Job& job);

} // namespace psokiln::psoa
