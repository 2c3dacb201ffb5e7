#include "lint/rule.h"
#include "pso/text.h"
#include "shader/read/root_signature.h"
#include "shader/read/vulkan_layout.h"

namespace psokiln::lint {
namespace {

/// The one that is given, or else the one that the shaders embed.
Result<RootSignature> rootSignatureOf(const Check& it)
{
    if (!it.bytesOf(Slot::bindings).empty())
        return RootSignature::decode(it.bytesOf(Slot::bindings).view());
    Blob embedded;
    for (const Stage stage : pso::allStages) {
        Blob its = it.shader(stage) ? it.shader(stage)->rootSignature : Blob();
        if (!its.empty() && !embedded.empty() && its != embedded)
            return fail(Code::invalidState,
                        "The pipeline has no root signature, and its shaders embed different ones.");
        if (!its.empty())
            embedded = std::move(its);
    }
    if (embedded.empty())
        return fail(Code::invalidState, "The pipeline has no root signature, and no shader embeds one.");
    return RootSignature::decode(embedded);
}

void missingRootSignature(Check& it)
{
    if (const auto root = rootSignatureOf(it); !root)
        it.report("bindings", "{}", root.error().message);
}

void overlappingRegisters(Check& it)
{
    const auto root = rootSignatureOf(it).value_or(RootSignature());
    for (const Stage stage : std::span(pso::allStages).first(pso::stageCount - 1)) {
        std::vector<Resource> ranges;
        for (const RootSignature::Parameter& parameter : root.parameters) {
            if (parameter.isVisibleTo(stage))
                ranges.insert(ranges.end(), parameter.ranges.begin(), parameter.ranges.end());
        }
        std::ranges::sort(ranges, {},
                          [](const Resource& range) { return std::tuple(range.registers, range.space, range.first); });
        const auto clash = std::ranges::adjacent_find(ranges, [](const Resource& a, const Resource& b) {
            return a.registers == b.registers && a.space == b.space && b.first < a.end();
        });
        if (clash != ranges.end()) {
            it.report("bindings", "The root signature gives {} twice.", std::next(clash)->place());
            return;
        }
    }
}

void rootSignatureCost(Check& it)
{
    if (const auto root = rootSignatureOf(it); root && root->cost() > 64)
        it.report("bindings", "The root signature takes {} DWORDs, and may take 64.", root->cost());
}

void rootSignatureFlags(Check& it)
{
    const auto root = rootSignatureOf(it);
    if (!root)
        return;
    if (it.state.get("stream_out.entries").stored && !(root->flags & RootSignature::allowsStreamOutput))
        it.report("bindings", "The root signature does not allow stream output.");
    if (it.attributeCount() > 0 && !(root->flags & RootSignature::allowsInputLayout))
        it.report("bindings", "The root signature does not allow an input layout.");
    for (const Stage stage : pso::allStages) {
        if (const Reflection* shader = it.shader(stage);
            shader && shader->indexesHeaps && !(root->flags & RootSignature::indexesHeaps))
            it.report("bindings", "The {} indexes a descriptor heap, which the root signature does not allow.",
                      wordFor(stage));
    }
}

bool covers(const Check& it, const VulkanLayout& layout, const Resource& resource, Stage stage)
{
    const bool isSpecialized =
        resource.isSpecializable &&
        std::ranges::any_of(it.state.group(pso::metadataSlot(stage)).extras(), [](const pso::Extra& extra) {
            return extra.path.find(vulkan::paths::specialization) != std::string::npos;
        });
    const std::uint32_t needed = isSpecialized ? 1 : std::max(resource.count, 1U);
    constexpr std::uint32_t firstDynamic = 8;
    const DescriptorBinding* given = layout.find(resource.space, resource.first);
    if (!given || !(given->stages & vulkanBitOf(stage)) || given->count < needed)
        return false;
    const std::uint32_t plain =
        given->type == firstDynamic || given->type == firstDynamic + 1 ? given->type - 2 : given->type;
    return plain == resource.descriptorType || nameOfDescriptorType(plain).empty() ||
           (plain == combinedImageSampler && fitsCombinedImageSampler(resource.descriptorType));
}

void checkPushConstants(Check& it, const VulkanLayout& layout, const Reflection& shader, Stage stage)
{
    const std::uint32_t first = shader.usedPushConstants[0];
    const std::uint32_t end = shader.usedPushConstants[1];
    const auto givesThem = [&](const PushConstants& range) {
        return (range.stages & vulkanBitOf(stage)) && range.offset <= first &&
               end <= std::uint64_t{range.offset} + range.size;
    };
    if (end > first && std::ranges::none_of(layout.pushConstants, givesThem))
        it.report("bindings",
                  "The {} uses bytes {} to {} of the push constants, which the pipeline layout does not give it.",
                  wordFor(stage), first, end - 1);
}

void unboundResource(Check& it)
{
    const auto root = it.api.hasRootSignature ? rootSignatureOf(it) : fail(Code::invalidState, {});
    const auto layout = it.api.hasRootSignature ? fail(Code::invalidState, {})
                                                : VulkanLayout::decode(it.bytesOf(Slot::bindings).view());
    for (const Stage stage : pso::allStages) {
        const Reflection* shader = root || layout ? it.shader(stage) : nullptr;
        for (const Resource& resource : shader ? std::span(shader->resources) : std::span<const Resource>()) {
            if (resource.isUsed && !(root ? root->covers(resource, stage) : covers(it, *layout, resource, stage)))
                it.report("bindings", "The {} uses a {} at {}, which the {} does not give it.", wordFor(stage),
                          resource.kindName(), resource.place(),
                          it.api.hasRootSignature ? "root signature" : "pipeline layout");
        }
        if (shader && layout)
            checkPushConstants(it, *layout, *shader, stage);
    }
}

constexpr Rule bindingRuleTable[] = {
    {"missing_root_signature", error, allowed, missingRootSignature},
    {"overlapping_registers", error, allowed, overlappingRegisters},
    {"root_signature_cost", error, allowed, rootSignatureCost},
    {"root_signature_flags", error, allowed, rootSignatureFlags},
    {"unbound_resource", error, error, unboundResource},
};

constexpr SlotSet shadersAndMetadata = slotsWhere([](Slot slot) { return pso::stageOf(slot).has_value(); });

} // namespace

constinit const RuleSet bindingRules{bindingRuleTable,
                                     slotsOf({Slot::bindings, Slot::vertexLayout}, shadersAndMetadata)};

} // namespace psokiln::lint
