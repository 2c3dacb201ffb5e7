#pragma once

#include "runtime/vulkan/gpu.h"
#include "runtime/vulkan/structure_state.h"

namespace psokiln::vulkan {

/// Counts the colour targets. A library without the output part has none.
int targetCountOf(const PipelineState& state);

/// The state that a variant may change, for setting it at draw time. Nothing is linked.
struct FixedFunction {
    FixedFunction() = default;
    explicit FixedFunction(const PipelineState& state);

    /// Of the targets, it reads as many as `blend` counts.
    void read(const ValueSource& valueOf);

    VkPipelineRasterizationStateCreateInfo raster{};
    VkPipelineRasterizationLineStateCreateInfoEXT lines{};
    VkPipelineRasterizationConservativeStateCreateInfoEXT conservative{};
    VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{};
    VkBool32 depthClip = VK_TRUE;
    VkPipelineDepthStencilStateCreateInfo depthStencil{};
    VkPipelineMultisampleStateCreateInfo samples{};
    VkPipelineColorBlendStateCreateInfo blend{};
    std::array<VkPipelineColorBlendAttachmentState, pso::maxTargets> targets{};
};

} // namespace psokiln::vulkan
