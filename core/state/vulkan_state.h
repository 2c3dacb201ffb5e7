#pragma once

#include "model/archive.h"
#include "pso/vulkan_terms.h"

/// What Vulkan has beside the field table, whichever format a pipeline came from.
namespace psokiln {

using pso::DynamicState;
using pso::dynamicStates;
using pso::isLibrary;
using pso::libraryPartsPath;

/// Among the hints, it says that depth clipping is stated, although it is what depth clamping would imply.
inline constexpr std::string_view statedClipPath = "rasterizationState.pNext.1000102001.flags";

/// True where depth clipping is off exactly if clamping is on, because the pipeline does not state it.
bool clipFollowsClamp(const PipelineState& state);

/// The location of the pixel shader's output that goes to each colour target, if any.
std::array<std::optional<std::uint32_t>, pso::maxTargets> outputLocations(const PipelineState& state);

struct ReadOnlyAspects {
    bool depth = false;
    bool stencil = false;
};
/// Tells from the layout in which a subpass has its depth target. `pass` is the component's bytes.
ReadOnlyAspects readOnlyAspects(Bytes pass, std::uint32_t subpass);

} // namespace psokiln
