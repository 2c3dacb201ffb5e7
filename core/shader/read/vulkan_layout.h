#pragma once

#include "runtime/vulkan/terms.h"
#include "shader/read/reflection.h"

namespace psokiln {

inline constexpr std::uint32_t maxDescriptorSets = 32;
inline constexpr std::uint32_t everyStage = 0x7fff'ffff;

inline constexpr std::uint32_t combinedImageSampler = 1;
inline constexpr std::uint32_t inputAttachment = 10;
inline constexpr std::uint32_t accelerationStructure = 1000150000;

struct DescriptorType {
    std::uint32_t number; ///< A VkDescriptorType.
    std::string_view name;
};
inline constexpr DescriptorType descriptorTypes[] = {
    {0, "sampler"},
    {combinedImageSampler, "combined_image_sampler"},
    {2, "sampled_image"},
    {3, "storage_image"},
    {4, "uniform_texel_buffer"},
    {5, "storage_texel_buffer"},
    {6, "uniform_buffer"},
    {7, "storage_buffer"},
    {8, "uniform_buffer_dynamic"},
    {9, "storage_buffer_dynamic"},
    {inputAttachment, "input_attachment"},
    {accelerationStructure, "acceleration_structure"},
};

/// The bits of VkDescriptorBindingFlags, from the lowest.
inline constexpr std::array<std::string_view, 4> bindingFlagNames{"update_after_bind", "update_unused_while_pending",
                                                                  "partially_bound", "variable_descriptor_count"};

/// Empty for a type that is not in that list.
std::string_view nameOfDescriptorType(std::uint32_t number);
/// True for a sampler, a sampled image, and the two in one.
constexpr bool fitsCombinedImageSampler(std::uint32_t type)
{
    return type <= 2;
}

using vulkan::vulkanBitOf;

struct DescriptorBinding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t type = 0; ///< A VkDescriptorType.
    std::uint32_t count = 1;
    std::uint32_t stages = everyStage;
    std::uint32_t flags = 0; ///< Its VkDescriptorBindingFlags.

    bool operator==(const DescriptorBinding&) const = default;
};

struct PushConstants {
    std::uint32_t size = 0;
    std::uint32_t offset = 0;
    std::uint32_t stages = everyStage;

    bool operator==(const PushConstants&) const = default;
};

/// The resources of a SPIR-V pipeline.
struct VulkanLayout {
    std::vector<DescriptorBinding> bindings;
    std::vector<PushConstants> pushConstants;

    /// Adds what a module declares. An array whose length it leaves open gets `arrayCount`, and needs one if it is
    /// used.
    Result<> add(const Reflection& shader, std::uint32_t arrayCount);
    const DescriptorBinding* find(std::uint32_t set, std::uint32_t binding) const;

    /// Fails on what Vulkan forbids in any layout.
    Result<> check() const;

    /// The bytes of a bindings component: a pipeline layout as Fossilize's JSON, with its set layouts in place.
    Blob encode() const;
    static Result<VulkanLayout> decode(Bytes bytes);
    std::string text() const;

    bool operator==(const VulkanLayout&) const = default;
};

} // namespace psokiln
