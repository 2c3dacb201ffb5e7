#pragma once

#include "runtime/vulkan/structure_paths.h"

#include <psokiln/pso/pipeline_state.h>

/// What Vulkan says of a pipeline in other ways than by a member: flags, dynamic states, and what it leaves out.
namespace psokiln::vulkan {

using pso::Field;
using pso::PipelineState;
using pso::Slot;
using pso::Stage;

/// The stage's VkShaderStageFlagBits.
constexpr std::uint32_t vulkanBitOf(Stage stage)
{
    constexpr pso::PerStage<std::uint32_t> bits{{0x1, 0x2, 0x4, 0x8, 0x10, 0x40, 0x80, 0x20}};
    return bits[stage];
}

std::optional<Stage> stageOfBit(std::uint64_t bit);

/// A pipeline's VkPipelineCreateFlags.
std::uint64_t creationFlags(const pso::State& hints);
/// The same without those that only say how one call was to compile it.
std::uint64_t lastingFlags(const pso::State& hints);
/// A Vulkan pipeline library: a part of other pipelines. It needs the state's hints.
bool isLibrary(const PipelineState& state);
/// The parts of a pipeline that it says it holds. 0 if it does not say.
std::uint32_t libraryParts(const PipelineState& state);

struct DynamicState {
    std::uint32_t number;
    std::vector<const Field*> fields; ///< If the first of these is dynamic, the pipeline has this state.
    std::uint32_t supersededBy = 0;   ///< A state that covers this one, and must not be listed with it.

    /// Leaves its fields to draw time.
    void markIn(PipelineState& state) const;
};

std::span<const DynamicState> dynamicStates();
/// Null if no field stands for it.
const DynamicState* findDynamicState(std::uint64_t number);
/// The narrowest one that leaves the field to draw time. Null if there is none.
const DynamicState* dynamicStateFor(const Field& field);
/// The numbers of those that the state's fields show.
std::vector<std::uint32_t> dynamicStatesIn(const PipelineState& state);

/// True where depth clipping is off exactly if clamping is on, because the pipeline does not state it.
bool clipFollowsClamp(const PipelineState& state);
/// True if the field's value is the one that Vulkan takes where its member is left out.
bool goesWithoutSaying(const Field& field, const PipelineState& state);

/// Once a state has every member of a create info, this adds what Vulkan says by leaving something out, by the length
/// of a list, or by a dynamic state.
void completeState(PipelineState& state, std::span<const DynamicState* const> dynamic, bool hasVertexInput);

} // namespace psokiln::vulkan
