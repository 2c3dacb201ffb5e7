#pragma once

#include "runtime/vulkan/structure_json.h"

#include <psokiln/pso/state.h>

#include <variant>

/// A pass component is a render pass as Fossilize's JSON, in whichever of Vulkan's two versions it was created.
/// All of this throws Refusal.
namespace psokiln::vulkan {

using PassInfo = std::variant<const VkRenderPassCreateInfo*, const VkRenderPassCreateInfo2*>;

pso::SharedBytes encodePass(PassInfo pass);
/// The result points into the reader.
PassInfo decodePass(pso::Bytes component, JsonReader& reader);

/// What one subpass draws to.
struct Subpass {
    std::vector<VkFormat> colors; ///< Undefined where a target is unused, like the next.
    VkFormat depth = VK_FORMAT_UNDEFINED;
    VkImageLayout depthLayout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageLayout stencilLayout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;

    /// Sets the number of targets and their formats.
    void setIn(pso::State& targets) const;
};

std::vector<Subpass> subpassesOf(PassInfo pass);
std::vector<Subpass> subpassesOf(pso::Bytes component);

} // namespace psokiln::vulkan
