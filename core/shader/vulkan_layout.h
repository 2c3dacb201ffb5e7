#pragma once

#include "model/finding.h"

namespace psokiln {

inline constexpr std::uint32_t maxDescriptorSets = 32;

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

struct DescriptorBinding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t type = 0; ///< A VkDescriptorType.
    std::uint32_t count = 1;

    bool operator==(const DescriptorBinding&) const = default;
};

/// The resources of a SPIR-V pipeline. All are visible to every stage.
struct VulkanLayout {
    std::vector<DescriptorBinding> bindings;
    std::uint32_t pushConstantSize = 0;

    /// Adds what a module declares.
    Result<> reflect(Bytes spirv);

    /// The bytes of a bindings component: a pipeline layout as Fossilize's JSON, with its set layouts in place.
    Blob encode() const;

    bool operator==(const VulkanLayout&) const = default;
};

} // namespace psokiln
