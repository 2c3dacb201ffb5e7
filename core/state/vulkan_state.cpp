#include "state/vulkan_state.h"

#include "runtime/vulkan/refusal.h"
#include "runtime/vulkan/render_pass.h"

#include <nlohmann/json.hpp>

namespace psokiln {

std::array<std::optional<std::uint32_t>, pso::maxTargets> outputLocations(const PipelineState& state)
{
    const pso::Extra* remap = state.group(Slot::options).findExtra(vulkan::paths::outputLocations);
    const auto given = remap ? nlohmann::json::parse(remap->json, nullptr, false) : nullptr;
    std::array<std::optional<std::uint32_t>, pso::maxTargets> locations;
    for (std::uint32_t i = 0; i < locations.size(); ++i) {
        if (!given.is_array())
            locations[i] = i;
        else if (i < given.size() && given[i].is_number_unsigned() && given[i] != 0xffff'ffff)
            locations[i] = given[i].get<std::uint32_t>();
    }
    return locations;
}

ReadOnlyAspects readOnlyAspects(Bytes pass, std::uint32_t subpass)
try {
    const auto isReadOnly = [](VkImageLayout layout, VkImageLayout forThisAspectAlone) {
        return layout == forThisAspectAlone || layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
               layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL ||
               layout == VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL || layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
    };
    const std::vector<vulkan::Subpass> subpasses = vulkan::subpassesOf(pass);
    if (subpass >= subpasses.size())
        return {};
    return {isReadOnly(subpasses[subpass].depthLayout, VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL),
            isReadOnly(subpasses[subpass].stencilLayout, VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL)};
} catch (const vulkan::Refusal&) {
    return {}; // It has no pass.
}

} // namespace psokiln
