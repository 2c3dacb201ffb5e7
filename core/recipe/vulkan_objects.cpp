#include "recipe/vulkan_objects.h"

#include "base/wording.h"
#include "pso/text.h"
#include "runtime/vulkan/render_pass.h"
#include "shader/read/vulkan_layout.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/pixel_formats.h>

#include <deque>
#include <set>

namespace psokiln {
namespace {

/// The values of one of Vulkan's enumerations, by their names in lower case without the prefix.
struct Vocabulary {
    std::string_view what;
    std::string_view prefix;
    std::vector<std::pair<std::string_view, std::uint32_t>> values;

    /// Names that stand for 0, 1, 2 and so on, or with `areBits` for 1, 2, 4.
    Vocabulary&& counting(std::string_view names, bool areBits = false) &&
    {
        for (std::uint32_t i = 0; const std::string_view name : pso::split(names, ' '))
            values.emplace_back(name, areBits ? 1U << i++ : i++);
        return std::move(*this);
    }

    /// It takes Vulkan's full name too.
    std::uint32_t read(const JsonNode& node) const
    {
        const std::string word = pso::replaced(pso::replaced(pso::lowerCase(node.text()), prefix, ""), "_bit", "");
        using Entry = decltype(values)::value_type;
        const Entry* found = findIn(values, word, &Entry::first);
        if (!found)
            node.refuse(fmt::format("There is no {} \"{}\".{}", what, word,
                                    didYouMean(word, mapped<std::string>(values, &Entry::first))));
        return found->second;
    }

    template <typename Enum> Enum readOr(const JsonNode& parent, const std::string& member, Enum fallback) const
    {
        const auto node = parent.find(member);
        return node ? static_cast<Enum>(read(*node)) : fallback;
    }

    /// One word may stand for a list of one.
    VkFlags readFlags(const JsonNode& parent, const std::string& member, VkFlags fallback = 0) const
    {
        const auto node = parent.find(member);
        VkFlags flags = node ? 0 : fallback;
        for (const JsonNode& word : !node            ? std::vector<JsonNode>()
                                    : node->isText() ? std::vector{*node}
                                                     : node->items())
            flags |= read(word);
        return flags;
    }
};

std::uint32_t numberOr(const JsonNode& parent, const std::string& member, std::uint32_t fallback,
                       std::uint32_t maximum = UINT32_MAX)
{
    const auto node = parent.find(member);
    return node ? node->number(maximum) : fallback;
}

std::vector<JsonNode> itemsOf(const JsonNode& parent, const std::string& member)
{
    const auto list = parent.find(member);
    return list ? list->items() : std::vector<JsonNode>();
}

VkFlags readStages(const JsonNode& parent)
{
    auto stages =
        Vocabulary{"stage", "vk_shader_stage_", {{"all", everyStage}, {"all_graphics", VK_SHADER_STAGE_ALL_GRAPHICS}}}
            .counting("vertex tessellation_control tessellation_evaluation geometry fragment compute task_ext mesh_ext",
                      true);
    for (const Stage stage : pso::allStages)
        stages.values.emplace_back(name(stage), vulkanBitOf(stage));
    return stages.readFlags(parent, "stages", everyStage);
}

DescriptorBinding readDescriptor(const JsonNode& node)
{
    node.allowOnly({"set", "binding", "type", "count", "stages", "flags"});
    const Vocabulary types{
        "descriptor type", "vk_descriptor_type_",
        mapped(descriptorTypes, [](const DescriptorType& it) { return std::pair(it.name, it.number); })};
    Vocabulary flags{"binding flag", "vk_descriptor_binding_"};
    for (const std::string_view name : bindingFlagNames)
        flags.values.emplace_back(name, 1U << flags.values.size());
    return {numberOr(node, "set", 0, maxDescriptorSets - 1),
            node.at("binding").number(UINT32_MAX),
            types.read(node.at("type")),
            numberOr(node, "count", 1),
            readStages(node),
            flags.readFlags(node, "flags")};
}

/// A number of bytes for every stage, one range, or a list of ranges.
std::vector<PushConstants> readPushConstants(const JsonNode& node)
{
    if (!node.json().is_structured())
        return node.number(UINT32_MAX) == 0 ? std::vector<PushConstants>()
                                            : std::vector{PushConstants{node.number(UINT32_MAX)}};
    return mapped(node.json().is_array() ? node.items() : std::vector{node}, [](const JsonNode& range) {
        return PushConstants{range.allowOnly({"size", "offset", "stages"}).at("size").number(UINT32_MAX),
                             numberOr(range, "offset", 0), readStages(range)};
    });
}

class PassReader {
public:
    Blob read(const JsonNode& pass)
    {
        pass.allowOnly({"attachments", "subpasses", "dependencies"});
        m_attachments = mapped(itemsOf(pass, "attachments"), [this](const JsonNode& it) { return attachment(it); });
        m_subpasses = mapped(pass.at("subpasses").items(), [this](const JsonNode& it) { return subpass(it); });
        if (m_subpasses.empty())
            pass.at("subpasses").refuse("A pass needs at least one subpass.");
        const auto dependencies =
            mapped(itemsOf(pass, "dependencies"), [this](const JsonNode& it) { return dependency(it); });
        const VkRenderPassCreateInfo info{.attachmentCount = countOf(m_attachments),
                                          .pAttachments = m_attachments.data(),
                                          .subpassCount = countOf(m_subpasses),
                                          .pSubpasses = m_subpasses.data(),
                                          .dependencyCount = countOf(dependencies),
                                          .pDependencies = dependencies.data()};
        const SharedBytes component = vulkan::encodePass(&info);
        return {component.view().begin(), component.view().end()};
    }

private:
    static std::uint32_t countOf(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

    VkAttachmentDescription attachment(const JsonNode& node) const
    {
        node.allowOnly(
            {"format", "samples", "load", "store", "stencil_load", "stencil_store", "initial_layout", "final_layout"});
        const auto loads = Vocabulary{"load operation", "vk_attachment_load_op_"}.counting("load clear dont_care");
        const auto stores = Vocabulary{"store operation", "vk_attachment_store_op_"}.counting("store dont_care");
        const JsonNode format = node.at("format");
        const Value chosen = format.require(
            orFail(pso::parseValue(pso::field("targets.rt0"), format.text(), Api::vulkan), Code::invalidRecipe));
        const std::uint32_t samples = numberOr(node, "samples", 1, VK_SAMPLE_COUNT_64_BIT);
        if (!std::has_single_bit(samples))
            node.at("samples").refuse("The number of samples is 1, 2, 4, 8, 16, 32 or 64.");
        const auto load = loads.readOr(node, "load", VK_ATTACHMENT_LOAD_OP_CLEAR);
        return {.format = static_cast<VkFormat>(pso::PixelFormat(chosen.bits).number()),
                .samples = static_cast<VkSampleCountFlagBits>(samples),
                .loadOp = load,
                .storeOp = stores.readOr(node, "store", VK_ATTACHMENT_STORE_OP_STORE),
                .stencilLoadOp = loads.readOr(node, "stencil_load", VK_ATTACHMENT_LOAD_OP_DONT_CARE),
                .stencilStoreOp = stores.readOr(node, "stencil_store", VK_ATTACHMENT_STORE_OP_DONT_CARE),
                .initialLayout = m_layouts.readOr(node, "initial_layout",
                                                  load == VK_ATTACHMENT_LOAD_OP_LOAD ? VK_IMAGE_LAYOUT_GENERAL
                                                                                     : VK_IMAGE_LAYOUT_UNDEFINED),
                .finalLayout = m_layouts.readOr(node, "final_layout", VK_IMAGE_LAYOUT_GENERAL)};
    }

    /// An attachment's position, "unused", or either with a layout.
    VkAttachmentReference reference(const JsonNode& node, VkImageLayout usual) const
    {
        const bool hasLayout = node.json().is_object();
        const JsonNode number = hasLayout ? node.allowOnly({"attachment", "layout"}).at("attachment") : node;
        const std::uint32_t position = number.json() == "unused" ? VK_ATTACHMENT_UNUSED : number.number(INT32_MAX);
        if (position != VK_ATTACHMENT_UNUSED && position >= m_attachments.size())
            number.refuse(fmt::format("The pass has {}, counted from 0.", counted(m_attachments.size(), "attachment")));
        return {position, hasLayout ? m_layouts.readOr(node, "layout", usual) : usual};
    }

    VkSubpassDescription subpass(const JsonNode& node)
    {
        node.allowOnly({"colors", "depth", "inputs", "resolves", "preserves"});
        const auto references = [&](const std::vector<JsonNode>& items, VkImageLayout usual) -> const auto& {
            return m_references.emplace_back(mapped(items, [&](const JsonNode& it) { return reference(it, usual); }));
        };
        const auto& inputs = references(itemsOf(node, "inputs"), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        const auto& colors = references(itemsOf(node, "colors"), VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        const auto& resolves = references(itemsOf(node, "resolves"), VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        const auto depth = node.find("depth");
        const auto& preserves = m_preserves.emplace_back(
            mapped(itemsOf(node, "preserves"), [this](const JsonNode& it) { return reference(it, {}).attachment; }));
        if (colors.size() > pso::maxTargets)
            node.at("colors").refuse(fmt::format("A subpass has at most {} colour targets.", pso::maxTargets));
        if (!resolves.empty() && resolves.size() != colors.size())
            node.at("resolves")
                .refuse("Give one for each of \"colors\", with \"unused\" for those that are not resolved.");
        const auto& depths = references(depth ? std::vector{*depth} : std::vector<JsonNode>(),
                                        VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        std::set<VkSampleCountFlagBits> samples;
        for (const auto* targets : {&colors, &depths}) {
            for (const VkAttachmentReference& target : *targets) {
                if (target.attachment != VK_ATTACHMENT_UNUSED)
                    samples.insert(m_attachments[target.attachment].samples);
            }
        }
        if (samples.size() > 1)
            node.refuse("The colour and depth attachments of a subpass must all have the same \"samples\".");
        return {.inputAttachmentCount = countOf(inputs),
                .pInputAttachments = inputs.data(),
                .colorAttachmentCount = countOf(colors),
                .pColorAttachments = colors.data(),
                .pResolveAttachments = resolves.empty() ? nullptr : resolves.data(),
                .pDepthStencilAttachment = depth ? depths.data() : nullptr,
                .preserveAttachmentCount = countOf(preserves),
                .pPreserveAttachments = preserves.data()};
    }

    VkSubpassDependency dependency(const JsonNode& node) const
    {
        node.allowOnly({"src", "dst", "src_stages", "dst_stages", "src_access", "dst_access", "by_region"});
        const auto stages = Vocabulary{"pipeline stage", "vk_pipeline_stage_"}.counting(
            "top_of_pipe draw_indirect vertex_input vertex_shader tessellation_control_shader "
            "tessellation_evaluation_shader geometry_shader fragment_shader early_fragment_tests late_fragment_tests "
            "color_attachment_output compute_shader transfer bottom_of_pipe host all_graphics all_commands",
            true);
        const auto access = Vocabulary{"kind of access", "vk_access_"}.counting(
            "indirect_command_read index_read vertex_attribute_read uniform_read input_attachment_read shader_read "
            "shader_write color_attachment_read color_attachment_write depth_stencil_attachment_read "
            "depth_stencil_attachment_write transfer_read transfer_write host_read host_write memory_read memory_write",
            true);
        const auto end = [&](const JsonNode& it) {
            return it.json() == "external" ? VK_SUBPASS_EXTERNAL : it.number(countOf(m_subpasses) - 1);
        };
        for (const char* required : {"src_stages", "dst_stages"})
            node.at(required);
        const auto byRegion = node.find("by_region");
        return {end(node.at("src")),
                end(node.at("dst")),
                stages.readFlags(node, "src_stages"),
                stages.readFlags(node, "dst_stages"),
                access.readFlags(node, "src_access"),
                access.readFlags(node, "dst_access"),
                byRegion && byRegion->flag() ? VkFlags{VK_DEPENDENCY_BY_REGION_BIT} : 0};
    }

    const Vocabulary m_layouts =
        Vocabulary{"layout", "vk_image_layout_", {{"present_src_khr", VK_IMAGE_LAYOUT_PRESENT_SRC_KHR}}}.counting(
            "undefined general color_attachment_optimal depth_stencil_attachment_optimal "
            "depth_stencil_read_only_optimal "
            "shader_read_only_optimal transfer_src_optimal transfer_dst_optimal");
    std::vector<VkAttachmentDescription> m_attachments;
    std::vector<VkSubpassDescription> m_subpasses;
    std::deque<std::vector<VkAttachmentReference>> m_references; // What the subpasses point to, like the next.
    std::deque<std::vector<std::uint32_t>> m_preserves;
};

} // namespace

Blob readBindings(const JsonNode& bindings)
{
    const auto constants = bindings.allowOnly({"descriptors", "push_constants"}).find("push_constants");
    const VulkanLayout layout{mapped(itemsOf(bindings, "descriptors"), readDescriptor),
                              constants ? readPushConstants(*constants) : std::vector<PushConstants>()};
    return layout.encode();
}

Blob readPass(const JsonNode& pass)
{
    return PassReader().read(pass);
}

} // namespace psokiln
