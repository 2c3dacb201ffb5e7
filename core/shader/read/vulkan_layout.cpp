#include "shader/read/vulkan_layout.h"

#include "base/lists.h"
#include "base/wording.h"
#include "pso/text.h"
#include "runtime/vulkan/refusal.h"
#include "runtime/vulkan/structure_json.h"

#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

namespace psokiln {

namespace {

std::string stagesText(std::uint32_t bits)
{
    std::vector<std::string> stages;
    for (const Stage stage : pso::allStages) {
        if (bits & vulkanBitOf(stage))
            stages.push_back(pso::upperCase(name(stage)));
    }
    return stages.size() == pso::stageCount ? "all stages" : joined(stages, " ");
}

nlohmann::ordered_json jsonOfSet(std::vector<DescriptorBinding> described)
{
    std::ranges::sort(described, {}, &DescriptorBinding::binding);
    const auto bindings = mapped(described, [](const DescriptorBinding& it) {
        // Vulkan allows an input attachment in no other stage.
        return VkDescriptorSetLayoutBinding{it.binding, static_cast<VkDescriptorType>(it.type), it.count,
                                            it.type == inputAttachment ? vulkanBitOf(Stage::ps) : it.stages};
    });
    const std::vector<VkFlags> flags = mapped(described, &DescriptorBinding::flags);
    const VkFlags anyFlags = std::reduce(flags.begin(), flags.end(), VkFlags(), std::bit_or());
    const auto count = static_cast<std::uint32_t>(bindings.size());
    const VkDescriptorSetLayoutBindingFlagsCreateInfo link{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, count, flags.data()};
    VkDescriptorSetLayoutCreateInfo info{
        .pNext = anyFlags ? &link : nullptr, .bindingCount = count, .pBindings = bindings.data()};
    if (anyFlags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT)
        info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
    return vulkan::JsonWriter().write(vulkan::structureOf<VkDescriptorSetLayoutCreateInfo>(), &info);
}

} // namespace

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
    if (shader.pushConstantSize > (pushConstants.empty() ? 0 : pushConstants[0].size))
        pushConstants = {{shader.pushConstantSize}};
    return {};
}

Result<> VulkanLayout::check() const
{
    for (std::set<std::pair<std::uint32_t, std::uint32_t>> taken; const DescriptorBinding& each : bindings) {
        if (!taken.emplace(each.set, each.binding).second)
            return fail(Code::invalidRecipe, "Its bindings give set {}, binding {} twice.", each.set, each.binding);
    }
    for (std::uint32_t served = 0; const PushConstants& range : pushConstants) {
        if (range.size == 0 || (range.size | range.offset) % 4 != 0)
            return fail(Code::invalidRecipe,
                        "Push constants need a size above 0, and a size and an offset that are multiples of 4.");
        if (served & range.stages)
            return fail(Code::invalidRecipe,
                        "Two ranges of push constants are for one stage. Give each its own \"stages\".");
        served |= range.stages;
    }
    return {};
}

Blob VulkanLayout::encode() const
{
    std::vector<std::vector<DescriptorBinding>> sets;
    for (const DescriptorBinding& each : bindings) {
        sets.resize(std::max<std::size_t>(sets.size(), each.set + 1));
        sets[each.set].push_back(each);
    }
    const std::vector handles(sets.size(),
                              std::bit_cast<VkDescriptorSetLayout>(UINT64_MAX)); // They are expanded in order.
    const auto ranges = mapped(
        pushConstants, [](const PushConstants& it) { return VkPushConstantRange{it.stages, it.offset, it.size}; });
    const VkPipelineLayoutCreateInfo info{.setLayoutCount = static_cast<std::uint32_t>(handles.size()),
                                          .pSetLayouts = handles.data(),
                                          .pushConstantRangeCount = static_cast<std::uint32_t>(ranges.size()),
                                          .pPushConstantRanges = ranges.data()};
    auto next = sets.begin();
    const vulkan::JsonWriter writer{[&](const vulkan::Structure&, std::uint64_t) { return jsonOfSet(*next++); }};
    const SharedBytes component =
        vulkan::componentOf(writer.write(vulkan::structureOf<VkPipelineLayoutCreateInfo>(), &info));
    return {component.view().begin(), component.view().end()};
}

Result<VulkanLayout> VulkanLayout::decode(Bytes bytes)
try {
    VulkanLayout layout;
    std::uint32_t set = 0;
    vulkan::JsonReader reader;
    reader.create = [&](const vulkan::Json& json) {
        vulkan::JsonReader ofSet;
        const auto& info = ofSet.read<VkDescriptorSetLayoutCreateInfo>(json);
        const auto* flags = vulkan::findLink<VkDescriptorSetLayoutBindingFlagsCreateInfo>(info);
        for (std::uint32_t i = 0; i < info.bindingCount; ++i) {
            const VkDescriptorSetLayoutBinding& it = info.pBindings[i];
            layout.bindings.push_back({set, it.binding, it.descriptorType, it.descriptorCount, it.stageFlags,
                                       flags && i < flags->bindingCount ? flags->pBindingFlags[i] : 0});
        }
        return ++set;
    };
    const auto& info = reader.read<VkPipelineLayoutCreateInfo>(vulkan::parse(pso::asText(bytes)));
    for (const VkPushConstantRange& range : std::span(info.pPushConstantRanges, info.pushConstantRangeCount))
        layout.pushConstants.push_back({range.size, range.offset, range.stageFlags});
    return layout;
} catch (const vulkan::Refusal&) {
    return fail(Code::invalidRequest, "The pipeline layout is malformed.");
}

std::string VulkanLayout::text() const
{
    std::uint64_t end = 0;
    for (const PushConstants& range : pushConstants)
        end = std::max(end, std::uint64_t{range.offset} + range.size);
    std::string text = fmt::format("Pipeline layout, {} bytes of push constants\n", end);
    for (const DescriptorBinding& each : bindings) {
        const Resource resource{std::nullopt, each.set, each.binding, each.count, each.type};
        text += fmt::format("  {}: {}, for {}", resource.place(), resource.kindName(), stagesText(each.stages));
        for (std::size_t bit = 0; bit < bindingFlagNames.size(); ++bit)
            text += each.flags >> bit & 1 ? fmt::format(", {}", bindingFlagNames[bit]) : "";
        text += '\n';
    }
    for (const PushConstants& range : pushConstants) {
        if (range != PushConstants{range.size})
            text += fmt::format("  push constants: {} bytes from {}, for {}\n", range.size, range.offset,
                                stagesText(range.stages));
    }
    return text;
}

} // namespace psokiln
