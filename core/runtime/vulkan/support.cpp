#include "runtime/vulkan/support.h"

#include "runtime/vulkan/fixed_function.h"
#include "runtime/vulkan/structure_json.h"
#include "runtime/vulkan/variant_states.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/pixel_formats.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace psokiln::vulkan {
namespace {

/// The fields that need a feature for any value but their default.
constexpr std::pair<std::string_view, std::string_view> needsOfFields[] = {
    {"shader.hs", "tessellationShader"},
    {"shader.gs", "geometryShader"},
    {"shader.as", "taskShader"},
    {"shader.ms", "meshShader"},
    {"raster.fill", "fillModeNonSolid"},
    {"raster.depth_clamp", "depthClamp"},
    {"raster.bias_clamp", "depthBiasClamp"},
    {"raster.line_width", "wideLines"},
    {"raster.conservative", "VK_EXT_conservative_rasterization"},
    {"raster.provoking_vertex", "provokingVertexLast"},
    {"tessellation.origin", "VK_KHR_maintenance2"},
    {"depth.bounds_test", "depthBounds"},
    {"blend.rt0.logic_enable", "logicOp"},
    {"samples.shading", "sampleRateShading"},
    {"samples.alpha_to_one", "alphaToOne"},
    {"viewport.count", "multiViewport"},
    {"views.mask", "multiview"},
    {"viewport.negative_depth", "depthClipControl"},
};

constexpr std::pair<std::uint64_t, std::string_view> needsOfFlags[] = {
    {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, "graphicsPipelineLibrary"},
    {VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT, "descriptorBuffer"},
    {VK_PIPELINE_CREATE_COLOR_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT |
         VK_PIPELINE_CREATE_DEPTH_STENCIL_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT,
     "VK_EXT_attachment_feedback_loop_layout"},
    {VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR, "VK_KHR_fragment_shading_rate"},
};

std::string needs(std::string_view what, std::string_view feature)
{
    return fmt::format("{} needs {}, which the device has not enabled.", what, feature);
}

std::uint32_t numberOf(const PipelineState& state, const Field& field)
{
    const pso::Value& value = state.get(field);
    return numberInApi(field, pso::Api::vulkan, value.isFixed() ? value.bits : field.defaultBits).value_or(0);
}

/// Its blend group may have state for more targets than it has.
bool targetsDiffer(const PipelineState& state)
{
    const FixedFunction fixed(state);
    return std::ranges::any_of(std::span(fixed.targets).first(fixed.blend.attachmentCount),
                               [&](const auto& it) { return std::memcmp(&it, fixed.targets.data(), sizeof(it)) != 0; });
}

std::string whyNoDynamicState(const Gpu& gpu, std::uint32_t number)
{
    const auto features = needsOfDynamicState(number);
    if (!features)
        return beyondLibrary(fmt::format("the dynamic state {}", number));
    return gpu.has(*features) ? "" : needs(fmt::format("Its dynamic state {}", number), gpu.lacks(*features));
}

std::string whyNoFlags(const Gpu& gpu, std::uint64_t flags)
{
    if (constexpr std::uint64_t descriptorHeap = 1ULL << 36; flags & descriptorHeap)
        return beyondLibrary("VK_EXT_descriptor_heap");
    if (flags > UINT32_MAX)
        return beyondLibrary(fmt::format("the flags {:#x}", flags));
    for (const auto& [flag, feature] : needsOfFlags) {
        if (flags & flag && !gpu.has(feature))
            return needs(fmt::format("Its flag {:#x}", flags & flag), feature);
    }
    return {};
}

} // namespace

Support::Support(const Gpu& gpu)
    : m_gpu(gpu),
      m_lackingForValue(std::ranges::max(pso::allFields(), {}, &Field::id).id + 1U),
      m_lackingForDynamic(m_lackingForValue.size()),
      m_leaders(m_lackingForValue.size())
{
    for (const auto& [path, feature] : needsOfFields)
        m_lackingForValue[pso::field(path).id] = gpu.lacks(feature);
    for (const DynamicState& state : dynamicStates()) {
        m_lackingForDynamic[state.fields.front()->id] = gpu.lacks(needsOfDynamicState(state.number).value());
        for (const Field* field : std::span(state.fields).subspan(1))
            m_leaders[field->id] =
                isDerivable(pso::PipelineKind::graphics, field->slot) ? state.fields.front() : nullptr;
    }
}

std::string_view Support::lackingFor(const Field& field, const pso::Value& value, const PipelineState& state) const
{
    if (value.dynamic)
        return m_lackingForDynamic[field.id];
    if (&field == &m_clip)
        return value.bits == state.get("raster.depth_clamp").bits ? m_gpu.lacks("depthClipEnable") : "";
    if (value.bits == field.defaultBits && field.type != pso::FieldType::component)
        return {};
    if (&field == &m_restart) {
        const std::string_view topology = state.choice("topology");
        const bool isList =
            !topology.empty() && topology.find("strip") == std::string_view::npos && !topology.ends_with("fan");
        return isList ? m_gpu.lacks("primitiveTopologyListRestart") : "";
    }
    if (&field == &m_lineMode) {
        constexpr std::array modes{"", "rectangularLines", "bresenhamLines", "smoothLines"};
        return m_gpu.lacks(modes.at(numberOf(state, field) % modes.size()));
    }
    if (&field == &m_stipple) {
        const std::uint32_t mode = numberOf(state, m_lineMode);
        constexpr std::array modes{"stippledRectangularLines", "stippledRectangularLines", "stippledBresenhamLines",
                                   "stippledSmoothLines"};
        return mode == 0 && !m_gpu.limits.strictLines ? "strictLines" : m_gpu.lacks(modes.at(mode % modes.size()));
    }
    if (field.choices == &pso::choices::blendOp && pso::choices::isAdvancedBlendOp(value.bits))
        return m_gpu.lacks("VK_EXT_blend_operation_advanced");
    const pso::Choice* choice = field.choices == &pso::choices::blendFactor ? field.choices->at(value.bits) : nullptr;
    if (choice && choice->name.find("src1") != std::string_view::npos)
        return m_gpu.lacks("dualSrcBlend");
    return m_lackingForValue[field.id];
}

std::string Support::whyNot(const pso::Extra& extra, Slot slot) const
{
    if (slot == Slot::hints)
        return extra.path == paths::flags || extra.path == paths::wideFlags
                   ? whyNoFlags(m_gpu, std::strtoull(extra.json.c_str(), nullptr, 10))
                   : "";
    if (extra.path == paths::dynamicStates) {
        for (const Json& number : parse(extra.json)) {
            if (std::string why =
                    whyNoDynamicState(m_gpu, number.is_number_unsigned() ? number.get<std::uint32_t>() : UINT32_MAX);
                !why.empty())
                return why;
        }
    }
    if (const std::size_t at = extra.path.find(std::string(paths::chain) + '.'); at != std::string::npos)
        return m_gpu.whyNoStructure(std::strtoull(&extra.path[at + paths::chain.size() + 1], nullptr, 10));
    // These are extras only where the fields had no room for them, or could not make sense of them.
    const bool isPastFields = extra.path.find('[') != std::string::npos && extra.path != paths::highSampleMask;
    if (isPastFields || (extra.path.ends_with(paths::chain) && extra.json != "[]"))
        return beyondLibrary(extra.path);
    return {};
}

void Support::listUnblendable(const PipelineState& state, std::vector<Unsupported>& found) const
{
    for (int i = 0; i < targetCountOf(state); ++i) {
        const Field& enable = pso::field("blend.rt#.enable", i);
        const pso::PixelFormat format(state.get("targets.rt#", i).bits);
        if (!state.isOn("blend.rt#.enable", i) || format.isNone() || format.name().empty())
            continue;
        const VkFormatProperties has = m_gpu.propertiesOf(static_cast<VkFormat>(format.number()));
        const VkFormatFeatureFlags uses = has.optimalTilingFeatures | has.linearTilingFeatures;
        if (uses & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT && !(uses & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
            found.push_back({Slot::blend, &enable, enable.path,
                             state.whyIgnored(enable).empty()
                                 ? fmt::format("The device cannot blend to {}, as {} asks.", format.name(), enable.path)
                                 : ""});
    }
}

void Support::list(const PipelineState& state, Slot slot, std::vector<Unsupported>& found) const
{
    for (const auto& [id, value] : state.group(slot).values()) {
        const Field* field = pso::findField(id);
        if (!field) {
            found.push_back({slot, nullptr, {}, fmt::format("Its {} group is from a newer PSO Kiln.", name(slot))});
            continue;
        }
        if (const Field* leader = m_leaders[id]; leader && state.get(*leader).dynamic != value.dynamic) {
            found.push_back(
                {slot, field, field->path,
                 fmt::format("Vulkan sets {} and {} at draw time together, or neither.", leader->path, field->path)});
            continue;
        }
        const bool isUsual = !value.isFixed() || value.bits == field->defaultBits;
        const bool isForeign = !isUsual && (!field->existsIn(pso::Api::vulkan) ||
                                            (field->choices && (!field->choices->at(value.bits) ||
                                                                !field->choices->toApi(pso::Api::vulkan, value.bits))));
        const std::string_view lacking = isForeign ? "" : lackingFor(*field, value, state);
        if (!isForeign && lacking.empty())
            continue;
        const std::string what = value.dynamic ? fmt::format("Setting {} at draw time", field->path)
                                 : field->type == pso::FieldType::component
                                     ? fmt::format("Slot {}", name(slot))
                                     : fmt::format("{}={}", field->path, pso::valueText(*field, value));
        found.push_back({slot, field, field->path,
                         !state.whyIgnored(*field).empty() ? ""
                         : isForeign                       ? beyondLibrary(what + " on Vulkan")
                                                           : needs(what, lacking)});
    }
    if (slot == Slot::blend)
        listUnblendable(state, found);
    if (slot == Slot::blend && state.isOn("blend.independent") && !m_gpu.has("independentBlend") &&
        targetsDiffer(state))
        found.push_back({slot, &pso::field("blend.independent"), "blend.independent",
                         needs("Blending its targets differently", "independentBlend")});
    for (const pso::Extra& extra : state.group(slot).extras()) {
        if (std::string why = whyNot(extra, slot); !why.empty())
            found.push_back({slot, nullptr, extra.path, std::move(why)});
    }
}

void Support::fit(PipelineState& state, std::span<const Slot> slots) const
{
    std::vector<Unsupported> found;
    for (const Slot slot : slots)
        list(state, slot, found);
    for (const Unsupported& each : found) {
        const bool isShader = kindOf(each.slot) == pso::ComponentKind::shader;
        if (!each.message.empty() && (isShader || !m_gpu.options.leavesOutUnsupported))
            throw Refusal(pso::ErrorCode::unsupported, each.message, each.slot);
        if (!each.field) {
            state.group(each.slot).eraseExtra(each.path);
            continue;
        }
        // Even where the topology is dynamic, its class is fixed.
        const pso::Value& value = state.get(*each.field);
        const bool staysAsStored = value.dynamic && value.stored && each.path == "topology";
        state.set(*each.field, each.field == &m_clip
                                   ? pso::Value()
                                   : pso::Value::of(staysAsStored ? value.bits : each.field->defaultBits));
    }
}

void Support::checkFormats(const PipelineState& state) const
{
    const auto require = [&](const Field& field, const pso::Value& value, VkFormatFeatureFlags use) {
        const pso::PixelFormat format(value.bits);
        if (format.isNone())
            return;
        const VkFormatProperties has =
            format.name().empty() ? VkFormatProperties() : m_gpu.propertiesOf(static_cast<VkFormat>(format.number()));
        if (!((has.optimalTilingFeatures | has.linearTilingFeatures | has.bufferFeatures) & use))
            throw Refusal(pso::ErrorCode::unsupported,
                          fmt::format("The device cannot use {} for {}.", pso::valueText(field, value), field.path),
                          field.slot);
    };
    for (const Slot slot : {Slot::vertexLayout, Slot::targets}) {
        for (const auto& [id, value] : state.group(slot).values()) {
            const Field* field = pso::findField(id);
            if (!field || field->type != pso::FieldType::format)
                continue;
            if (slot == Slot::vertexLayout)
                require(*field, value, VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
            else if (!field->path.starts_with("targets.rt"))
                require(*field, value, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT);
            else if (field->index < targetCountOf(state))
                require(*field, value, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT);
        }
    }

    // A count is a matter for the targets, and drivers create a pipeline for any of the usual ones. Past those, some
    // crash.
    const VkSampleCountFlags creatable = m_gpu.limits.framebufferColorSampleCounts | (2 * VK_SAMPLE_COUNT_16_BIT - 1);
    if (const std::uint32_t samples = numberOf(state, pso::field("samples.count"));
        !std::has_single_bit(samples) || !(samples & creatable))
        throw Refusal(pso::ErrorCode::unsupported,
                      fmt::format("The device cannot draw with samples.count={}.", samples), Slot::targets);
}

} // namespace psokiln::vulkan
