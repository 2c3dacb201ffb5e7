#include "state/vulkan_state.h"

#include <nlohmann/json.hpp>

namespace psokiln {

bool clipFollowsClamp(const PipelineState& state)
{
    const Value& clip = state.get("raster.depth_clip");
    const Value& clamp = state.get("raster.depth_clamp");
    return clip.isFixed() && clamp.isFixed() && clip.bits != clamp.bits &&
           !state.group(Slot::hints).findExtra(statedClipPath);
}

std::array<std::optional<std::uint32_t>, pso::maxTargets> outputLocations(const PipelineState& state)
{
    const pso::Extra* remap = state.group(Slot::options).findExtra("pNext.1000232001.colorAttachmentLocations");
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
    // VkImageLayout: read-only throughout, and for only one of the two aspects.
    constexpr std::array readOnly{4U, 1000241001U, 1000241003U, 1000314000U};
    constexpr std::uint32_t onlyDepth = 1000117000;
    constexpr std::uint32_t onlyStencil = 1000117001;
    const auto json = nlohmann::json::parse(pso::asText(pass));
    const nlohmann::json& target = json.begin().value().at("subpasses").at(subpass).at("depthStencilAttachment");
    if (target.at("attachment") == 0xffff'ffff)
        return {};
    const std::uint32_t depth = target.at("layout");
    std::uint32_t stencil = depth;
    if (target.contains("pNext")) {
        for (const nlohmann::json& next : target["pNext"])
            stencil = next.value("stencilLayout", stencil);
    }
    return {depth == onlyDepth || std::ranges::count(readOnly, depth) > 0,
            stencil == onlyStencil || std::ranges::count(readOnly, stencil) > 0};
} catch (const nlohmann::json::exception&) {
    return {}; // It has no pass, or that has no depth target.
}

} // namespace psokiln
