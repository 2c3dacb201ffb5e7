#pragma once

#include <psokiln/pso/pipeline_state.h>

/// How Vulkan's own numbers lie on a pipeline's state. Not installed.
namespace psokiln::pso {

/// The extra that says which parts of a pipeline a library holds.
inline constexpr std::string_view libraryPartsPath = "pNext.1000320002.flags";
/// The extra that lists the dynamic states for which there is no field.
inline constexpr std::string_view dynamicStatesPath = "dynamicState.dynamicState";

/// The stage's VkShaderStageFlagBits.
constexpr std::uint32_t vulkanBitOf(Stage stage)
{
    constexpr PerStage<std::uint32_t> bits{{0x1, 0x2, 0x4, 0x8, 0x10, 0x40, 0x80, 0x20}};
    return bits[stage];
}

/// Its VkPipelineCreateFlags, which are among the state's hints.
std::uint64_t creationFlags(const PipelineState& state);
/// A Vulkan pipeline library: a part of other pipelines. It needs the state's hints.
bool isLibrary(const PipelineState& state);

struct DynamicState {
    std::uint32_t number;
    std::vector<const Field*> fields; ///< If the first of these is dynamic, the pipeline has this state.
    std::uint32_t supersededBy = 0;   ///< A state that covers this one, and must not be listed with it.
};

std::span<const DynamicState> dynamicStates();

/// Stands in every message on something that the library cannot create, whatever the device.
inline constexpr std::string_view lackedByLibrary = "which PSO Kiln does not support";

} // namespace psokiln::pso
