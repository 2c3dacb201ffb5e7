#pragma once

#include "runtime/vulkan/gpu.h"

namespace psokiln::vulkan {

/// A pipeline's fields as Vulkan's numbers. One that is absent or dynamic gives its default.
struct Fields {
    const PipelineState& state;

    std::uint32_t operator()(std::string_view pattern, int index = 0) const;
    float real(std::string_view pattern, int index = 0) const { return std::bit_cast<float>((*this)(pattern, index)); }
    VkFormat format(std::string_view pattern, int index = 0) const;
    template <typename Enum> Enum as(std::string_view pattern, int index = 0) const
    {
        return static_cast<Enum>((*this)(pattern, index));
    }

    /// Counts the colour targets. A library without the output part has none.
    int targetCount() const
    {
        return static_cast<int>(std::min<std::uint32_t>((*this)("targets.count"), pso::maxTargets));
    }
};

/// The state that a variant may change, for creating a pipeline and for setting it at draw time. Nothing is linked.
struct FixedFunction {
    FixedFunction() = default;
    explicit FixedFunction(const PipelineState& state);

    VkPipelineRasterizationStateCreateInfo raster{};
    VkPipelineRasterizationLineStateCreateInfoEXT lines{};
    VkConservativeRasterizationModeEXT conservative{};
    VkProvokingVertexModeEXT provokingVertex{};
    VkBool32 depthClip = VK_TRUE;
    VkPipelineDepthStencilStateCreateInfo depthStencil{};
    VkBool32 alphaToCoverage = VK_FALSE;
    VkPipelineColorBlendStateCreateInfo blend{};
    std::array<VkPipelineColorBlendAttachmentState, pso::maxTargets> targets{};
};

} // namespace psokiln::vulkan
