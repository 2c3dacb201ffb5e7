#pragma once

#include "model/finding.h"

namespace psokiln {

inline constexpr std::uint32_t maxDescriptorSets = 32;
inline constexpr std::uint32_t everyStage = 0x7fff'ffff;

/// VkDescriptorType's values, by number.
inline constexpr std::array descriptorTypeNames{"sampler",
                                                "combined_image_sampler",
                                                "sampled_image",
                                                "storage_image",
                                                "uniform_texel_buffer",
                                                "storage_texel_buffer",
                                                "uniform_buffer",
                                                "storage_buffer",
                                                "uniform_buffer_dynamic",
                                                "storage_buffer_dynamic",
                                                "input_attachment"};

/// The stage's VkShaderStageFlagBits.
constexpr std::uint32_t vulkanBitOf(Stage stage)
{
    constexpr pso::PerStage<std::uint32_t> bits{{0x1, 0x2, 0x4, 0x8, 0x10, 0x40, 0x80, 0x20}};
    return bits[stage];
}

struct DescriptorBinding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t type = 0; ///< A VkDescriptorType.
    std::uint32_t count = 1;
    std::uint32_t stages = everyStage;

    bool operator==(const DescriptorBinding&) const = default;
};

/// The resources of a SPIR-V pipeline.
struct VulkanLayout {
    std::vector<DescriptorBinding> bindings;
    std::uint32_t pushConstantSize = 0;

    /// Adds what a module declares, visible to every stage.
    Result<> reflect(Bytes spirv, Stage stage, std::string_view entry);
    const DescriptorBinding* find(std::uint32_t set, std::uint32_t binding) const;

    /// The bytes of a bindings component: a pipeline layout as Fossilize's JSON, with its set layouts in place.
    Blob encode() const;
    static Result<VulkanLayout> decode(Bytes bytes);
    std::string text() const;

    bool operator==(const VulkanLayout&) const = default;
};

} // namespace psokiln
