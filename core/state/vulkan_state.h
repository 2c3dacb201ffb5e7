#pragma once

#include "model/archive.h"
#include "runtime/vulkan/terms.h"

/// What Vulkan has beside the field table, whichever format a pipeline came from.
namespace psokiln {

using vulkan::clipFollowsClamp;
using vulkan::isLibrary;

/// The location of the pixel shader's output that goes to each colour target, if any.
std::array<std::optional<std::uint32_t>, pso::maxTargets> outputLocations(const PipelineState& state);

struct ReadOnlyAspects {
    bool depth = false;
    bool stencil = false;
};
/// Tells from the layout in which a subpass has its depth target. `pass` is the component's bytes.
ReadOnlyAspects readOnlyAspects(Bytes pass, std::uint32_t subpass);

} // namespace psokiln
