#pragma once

#include "analysis/sharing.h"

namespace psokiln {

/// The shaders of one stage, or the components of one kind. The kinds that artists never set share a lane.
struct SharingLane {
    std::string_view label;
    std::vector<ComponentIndex> components; ///< The most used first.
    std::vector<std::uint64_t> usesBefore;  ///< The uses of the components before each, and last of them all.
    std::uint64_t savedBytes = 0;

    std::uint64_t uses() const { return usesBefore.back(); }
};

/// Shaders first, and then state. Every component that Sharing lists is in one lane.
std::vector<SharingLane> lanesOf(const Archive& archive, const Sharing& sharing);

/// For each lane, the running total of the uses that these pipelines make of its components, like `usesBefore`.
std::vector<std::vector<std::uint64_t>> usesBy(const Archive& archive, std::span<const SharingLane> lanes,
                                               std::span<const PipelineIndex> pipelines);

} // namespace psokiln
