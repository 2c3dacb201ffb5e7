#include "shader/read/vulkan_layout.h"

#include "base/lists.h"
#include "base/wording.h"
#include "pso/text.h"

#include <nlohmann/json.hpp>

namespace psokiln {

using Json = nlohmann::json;

std::string_view nameOfDescriptorType(std::uint32_t number)
{
    const auto found = std::ranges::find(descriptorTypes, number, &DescriptorType::number);
    return found == std::end(descriptorTypes) ? std::string_view() : found->name;
}

const DescriptorBinding* VulkanLayout::find(std::uint32_t set, std::uint32_t binding) const
{
    return findIf(bindings, [&](const DescriptorBinding& each) { return each.set == set && each.binding == binding; });
}

Result<> VulkanLayout::add(const Reflection& shader, std::uint32_t arrayCount)
{
    for (const Resource& found : shader.resources) {
        if (found.space >= maxDescriptorSets)
            return fail(Code::overLimit, "It uses descriptor set {}; the last allowed is {}.", found.space,
                        maxDescriptorSets - 1);
        const std::uint32_t count = found.count > 0 ? found.count : arrayCount;
        if (count == 0 && found.isUsed)
            return fail(Code::missingCount,
                        "The shader does not say how many descriptors the array at set {}, binding {} has.",
                        found.space, found.first);
        const DescriptorBinding* known = find(found.space, found.first);
        if (!known) {
            bindings.push_back({found.space, found.first, found.descriptorType, count});
            continue;
        }
        DescriptorBinding& same = bindings[static_cast<std::size_t>(known - bindings.data())];
        same.count = std::max(same.count, count);
        if (same.type == found.descriptorType)
            continue;
        if (!fitsCombinedImageSampler(same.type) || !fitsCombinedImageSampler(found.descriptorType))
            return fail(Code::invalidRecipe,
                        "Set {}, binding {} is both a {} and a {}. Compile HLSL with binding shifts for its "
                        "b, t, s and u registers, or give \"bindings\".",
                        found.space, found.first, nameOfDescriptorType(same.type),
                        nameOfDescriptorType(found.descriptorType));
        same.type = combinedImageSampler;
    }
    pushConstantSize = std::max(pushConstantSize, shader.pushConstantSize);
    return {};
}

Blob VulkanLayout::encode() const
{
    std::vector<DescriptorBinding> sorted = bindings;
    std::ranges::sort(sorted, {}, [](const DescriptorBinding& each) { return std::pair(each.set, each.binding); });

    Json layout{{"flags", 0}, {"setLayouts", Json::array()}, {"pushConstantRanges", Json::array()}};
    for (const DescriptorBinding& each : sorted) {
        while (layout["setLayouts"].size() <= each.set)
            layout["setLayouts"].push_back({{"flags", 0}, {"bindings", Json::array()}});
        // Vulkan allows an input attachment in no other stage.
        const std::uint32_t stages = each.type == inputAttachment ? vulkanBitOf(Stage::ps) : each.stages;
        layout["setLayouts"].back()["bindings"].push_back({{"binding", each.binding},
                                                           {"descriptorType", each.type},
                                                           {"descriptorCount", each.count},
                                                           {"stageFlags", stages}});
    }
    if (pushConstantSize > 0)
        layout["pushConstantRanges"].push_back({{"stageFlags", everyStage}, {"offset", 0}, {"size", pushConstantSize}});
    const std::string text = layout.dump();
    return {text.begin(), text.end()};
}

Result<VulkanLayout> VulkanLayout::decode(Bytes bytes)
try {
    Json json = Json::parse(pso::asText(bytes));
    VulkanLayout layout;
    std::uint32_t set = 0;
    for (Json& each : json["setLayouts"]) {
        for (const Json& binding : each["bindings"])
            layout.bindings.push_back({set, binding.at("binding"), binding.at("descriptorType"),
                                       binding.at("descriptorCount"), binding.at("stageFlags")});
        ++set;
    }
    for (const Json& range : json["pushConstantRanges"])
        layout.pushConstantSize = std::max(layout.pushConstantSize, range.at("offset").get<std::uint32_t>() +
                                                                        range.at("size").get<std::uint32_t>());
    return layout;
} catch (const Json::exception&) {
    return fail(Code::invalidRequest, "The pipeline layout is malformed.");
}

std::string VulkanLayout::text() const
{
    std::string text = fmt::format("Pipeline layout, {} bytes of push constants\n", pushConstantSize);
    for (const DescriptorBinding& each : bindings) {
        std::vector<std::string> stages;
        for (const Stage stage : pso::allStages) {
            if (each.stages & vulkanBitOf(stage))
                stages.push_back(pso::upperCase(name(stage)));
        }
        const Resource resource{std::nullopt, each.set, each.binding, each.count, each.type};
        text += fmt::format("  {}: {}, for {}\n", resource.place(), resource.kindName(),
                            stages.size() == pso::stageCount ? "all stages" : joined(stages, " "));
    }
    return text;
}

} // namespace psokiln
