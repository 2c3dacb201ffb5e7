#include "runtime/vulkan/structures.h"

#include "pso/text.h"

#include <fmt/format.h>
#include <map>

namespace psokiln::vulkan {
namespace {

constexpr int deepestJson = 16;

/// Gives all but the structure's type and its link.
using Translate = void* (*)(Structures& out, const Json& json, Numbers in);

struct Extension {
    VkStructureType type;
    std::string_view needs;
    Translate translate = nullptr; ///< Null for one that is made from fields.
};

void* divisors(Structures& out, const Json& json, Numbers /*in*/)
{
    const Json& list = member(json, "vertexBindingDivisors");
    const auto divisor = [](const Json& it) {
        return VkVertexInputBindingDivisorDescriptionEXT{Numbers{it}["binding"], Numbers{it}["divisor"]};
    };
    return out.keep(VkPipelineVertexInputDivisorStateCreateInfoEXT{.vertexBindingDivisorCount = countOf(list),
                                                                   .pVertexBindingDivisors = out.each(list, divisor)});
}

void* stream(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(VkPipelineRasterizationStateStreamCreateInfoEXT{.rasterizationStream = in["rasterizationStream"]});
}

void* advancedBlending(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(VkPipelineColorBlendAdvancedStateCreateInfoEXT{.srcPremultiplied = in["srcPremultiplied"],
                                                                   .dstPremultiplied = in["dstPremultiplied"],
                                                                   .blendOverlap = in["blendOverlap"]});
}

void* colorWrites(Structures& out, const Json& json, Numbers /*in*/)
{
    const Json& list = member(json, "colorWriteEnables");
    return out.keep(VkPipelineColorWriteCreateInfoEXT{.attachmentCount = countOf(list),
                                                      .pColorWriteEnables = out.numbers<VkBool32>(list)});
}

void* subgroupSize(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(
        VkPipelineShaderStageRequiredSubgroupSizeCreateInfo{.requiredSubgroupSize = in["requiredSubgroupSize"]});
}

void* robustness(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(VkPipelineRobustnessCreateInfoEXT{.storageBuffers = in["storageBuffers"],
                                                      .uniformBuffers = in["uniformBuffers"],
                                                      .vertexInputs = in["vertexInputs"],
                                                      .images = in["images"]});
}

void* shadingRate(Structures& out, const Json& json, Numbers /*in*/)
{
    const Json size = json.value("fragmentSize", Json{{"width", 1}, {"height", 1}});
    const Json operations = json.value("combinerOps", Json{0, 0});
    return out.keep(VkPipelineFragmentShadingRateStateCreateInfoKHR{
        .fragmentSize = {Numbers{size}["width"], Numbers{size}["height"]},
        .combinerOps = {Number{operations.at(0)}, Number{operations.at(1)}}});
}

void* borderColor(Structures& out, const Json& json, Numbers in)
{
    VkSamplerCustomBorderColorCreateInfoEXT made{.format = in["format"]};
    for (std::size_t i = 0; i < 4; ++i)
        made.customBorderColor.uint32[i] = Number{json.at("customBorderColor").at(i)};
    return out.keep(made);
}

void* borderSwizzle(Structures& out, const Json& json, Numbers in)
{
    const Numbers from{member(json, "components")};
    return out.keep(VkSamplerBorderColorComponentMappingCreateInfoEXT{
        .components = {from["r"], from["g"], from["b"], from["a"]}, .srgb = in["srgb"]});
}

void* reduction(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(VkSamplerReductionModeCreateInfo{.reductionMode = in["reductionMode"]});
}

void* bindingFlags(Structures& out, const Json& json, Numbers /*in*/)
{
    const Json& list = member(json, "bindingFlags");
    return out.keep(VkDescriptorSetLayoutBindingFlagsCreateInfo{.bindingCount = countOf(list),
                                                                .pBindingFlags = out.numbers<VkFlags>(list)});
}

void* mutableTypes(Structures& out, const Json& json, Numbers /*in*/)
{
    const Json& lists = member(json, "mutableDescriptorTypeLists");
    const auto types = [&](const Json& it) {
        return VkMutableDescriptorTypeListEXT{countOf(it), out.numbers<VkDescriptorType>(it)};
    };
    return out.keep(VkMutableDescriptorTypeCreateInfoEXT{.mutableDescriptorTypeListCount = countOf(lists),
                                                         .pMutableDescriptorTypeLists = out.each(lists, types)});
}

void* multiview(Structures& out, const Json& json, Numbers /*in*/)
{
    const Json& masks = member(json, "viewMasks");
    const Json& offsets = member(json, "viewOffsets");
    const Json& correlations = member(json, "correlationMasks");
    return out.keep(VkRenderPassMultiviewCreateInfo{.subpassCount = countOf(masks),
                                                    .pViewMasks = out.numbers<std::uint32_t>(masks),
                                                    .dependencyCount = countOf(offsets),
                                                    .pViewOffsets = out.numbers<std::int32_t>(offsets),
                                                    .correlationMaskCount = countOf(correlations),
                                                    .pCorrelationMasks = out.numbers<std::uint32_t>(correlations)});
}

void* inputAspects(Structures& out, const Json& json, Numbers /*in*/)
{
    const Json& list = member(json, "aspectReferences");
    const auto aspect = [](const Json& it) {
        const Numbers from{it};
        return VkInputAttachmentAspectReference{from["subpass"], from["inputAttachmentIndex"], from["aspectMask"]};
    };
    return out.keep(VkRenderPassInputAttachmentAspectCreateInfo{.aspectReferenceCount = countOf(list),
                                                                .pAspectReferences = out.each(list, aspect)});
}

void* stencilLayout(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(VkAttachmentReferenceStencilLayout{.stencilLayout = in["stencilLayout"]});
}

void* stencilLayouts(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(VkAttachmentDescriptionStencilLayout{.stencilInitialLayout = in["stencilInitialLayout"],
                                                         .stencilFinalLayout = in["stencilFinalLayout"]});
}

void* depthResolve(Structures& out, const Json& json, Numbers in)
{
    const Json& target = member(json, "depthStencilResolveAttachment");
    return out.keep(VkSubpassDescriptionDepthStencilResolve{
        .depthResolveMode = in["depthResolveMode"],
        .stencilResolveMode = in["stencilResolveMode"],
        .pDepthStencilResolveAttachment =
            target.is_null() ? nullptr : out.keep(out.reference<VkAttachmentReference2>(target))});
}

void* barrier(Structures& out, const Json& /*json*/, Numbers in)
{
    return out.keep(VkMemoryBarrier2{.srcStageMask = in["srcStageMask"],
                                     .srcAccessMask = in["srcAccessMask"],
                                     .dstStageMask = in["dstStageMask"],
                                     .dstAccessMask = in["dstAccessMask"]});
}

constexpr Extension extensions[] = {
    {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO},
    {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT},
    {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT},
    {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT},
    {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, "VK_EXT_vertex_attribute_divisor",
     divisors},
    {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT, "VK_EXT_transform_feedback", stream},
    {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_ADVANCED_STATE_CREATE_INFO_EXT, "VK_EXT_blend_operation_advanced",
     advancedBlending},
    {VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT, "colorWriteEnable", colorWrites},
    {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, "VK_EXT_subgroup_size_control",
     subgroupSize},
    {VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, "pipelineRobustness", robustness},
    {VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR, "VK_KHR_fragment_shading_rate",
     shadingRate},
    {VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT, "VK_EXT_custom_border_color", borderColor},
    {VK_STRUCTURE_TYPE_SAMPLER_BORDER_COLOR_COMPONENT_MAPPING_CREATE_INFO_EXT, "VK_EXT_border_color_swizzle",
     borderSwizzle},
    {VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO, "VK_EXT_sampler_filter_minmax", reduction},
    {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, "VK_EXT_descriptor_indexing", bindingFlags},
    {VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, "VK_EXT_mutable_descriptor_type", mutableTypes},
    {VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, "multiview", multiview},
    {VK_STRUCTURE_TYPE_RENDER_PASS_INPUT_ATTACHMENT_ASPECT_CREATE_INFO, "VK_KHR_maintenance2", inputAspects},
    {VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_STENCIL_LAYOUT, "VK_KHR_separate_depth_stencil_layouts", stencilLayout},
    {VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT, "VK_KHR_separate_depth_stencil_layouts", stencilLayouts},
    {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, "VK_KHR_depth_stencil_resolve", depthResolve},
    {VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, "VK_KHR_synchronization2", barrier},
};

/// The others whose structures a capture may have, by their numbers in Vulkan's registry.
constexpr std::pair<std::uint64_t, std::string_view> otherExtensions[] = {
    {100, "VK_EXT_discard_rectangles"},
    {136, "VK_EXT_descriptor_heap"},
    {144, "VK_EXT_sample_locations"},
    {157, "VK_KHR_sampler_ycbcr_conversion"},
    {219, "VK_EXT_fragment_density_map"},
    {227, "the attachments of VK_KHR_fragment_shading_rate"},
    {233, "VK_KHR_dynamic_rendering_local_read"},
    {284, "VK_EXT_depth_bias_control"},
    {377, "VK_EXT_multisampled_render_to_single_sampled"},
    {459, "VK_EXT_subpass_merge_feedback"},
    {463, "VK_EXT_shader_module_identifier"},
    {583, "VK_EXT_depth_clamp_control"},
};

std::string describeStructure(std::uint64_t type)
{
    const std::uint64_t extension = type / 1000 - 999'999; // Each has a thousand numbers, from a thousand million on.
    const auto* found =
        std::ranges::find(otherExtensions, extension, &std::pair<std::uint64_t, std::string_view>::first);
    return found != std::end(otherExtensions) ? std::string(found->second)
                                              : fmt::format("a Vulkan structure of type {}", type);
}

const Extension* extensionOf(std::uint64_t type)
{
    const auto* found =
        std::ranges::find(extensions, type, [](const Extension& it) { return static_cast<std::uint64_t>(it.type); });
    return found == std::end(extensions) ? nullptr : found;
}

} // namespace

Json parse(std::string_view text)
{
    return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
        if (depth > deepestJson)
            throw Refusal(pso::ErrorCode::invalidArgument, "Its description nests too deeply.");
        return true;
    });
}

const Json& member(const Json& object, const char* name)
{
    static const Json missing;
    const auto found = object.find(name);
    return found == object.end() ? missing : *found;
}

std::string whyNoStructure(const Gpu& gpu, std::uint64_t type)
{
    const Extension* known = extensionOf(type);
    if (!known)
        return beyondLibrary(describeStructure(type));
    const std::string_view lacking = gpu.lacks(known->needs);
    return lacking.empty() ? "" : fmt::format("It needs {}, which the device has not enabled.", lacking);
}

void requireLength(const Json& items, std::size_t length, std::string_view what)
{
    if (!items.empty() && items.size() != length)
        throw Refusal(pso::ErrorCode::invalidArgument,
                      fmt::format("It lists {} {}, and should list {}.", items.size(), what, length));
}

const void* Structures::chainOf(const Json& object)
{
    VkBaseOutStructure* chain = nullptr;
    for (const Json& item : member(object, "pNext")) {
        const std::uint64_t type = Numbers{item}["sType"];
        const std::string whyNot = whyNoStructure(m_gpu, type);
        if (!whyNot.empty() && !m_gpu.options.leavesOutUnsupported)
            throw Refusal(pso::ErrorCode::unsupported, whyNot);
        if (const Extension* known = extensionOf(type); whyNot.empty() && known->translate) {
            void* link = known->translate(*this, item, {item});
            const VkBaseOutStructure start{known->type, chain};
            chain = static_cast<VkBaseOutStructure*>(std::memcpy(link, &start, sizeof(start)));
        }
    }
    return chain;
}

const void* Structures::chainOf(const PipelineState& state, std::string_view block)
{
    const std::string prefix = fmt::format("{}pNext.", block);
    std::map<std::uint64_t, Json> items;
    for (const Slot slot : pso::allSlots) {
        for (const pso::Extra& extra : state.group(slot).extras()) {
            if (slot == Slot::hints || !extra.path.starts_with(prefix))
                continue;
            const auto steps = pso::split(std::string_view(extra.path).substr(prefix.size()), '.');
            if (steps.size() > deepestJson)
                continue;
            Json* node = &items[std::strtoull(&extra.path[prefix.size()], nullptr, 10)];
            for (std::size_t i = 1; i < steps.size(); ++i)
                node = &(*node)[std::string(steps[i])];
            *node = parse(extra.json);
        }
    }
    Json object;
    for (auto& [type, item] : items) {
        item["sType"] = type;
        object["pNext"].push_back(std::move(item));
    }
    return chainOf(object);
}

} // namespace psokiln::vulkan
