#include "runtime/vulkan/variant_states.h"

#include "pso/text.h"

#include <fmt/format.h>
#include <functional>

namespace psokiln::vulkan {
namespace {

using TargetBlend = VkPipelineColorBlendAttachmentState;

struct RecordingOf {
    const EntryPoints& vk;
    VkCommandBuffer commands;
    const FixedFunction& values;
    const VkPipelineRasterizationStateCreateInfo& raster = values.raster;
    const VkPipelineRasterizationLineStateCreateInfoEXT& lines = values.lines;
    const VkPipelineDepthStencilStateCreateInfo& depth = values.depthStencil;

    void setFaces(auto command, auto... members) const
    {
        command(commands, VK_STENCIL_FACE_FRONT_BIT, depth.front.*members...);
        command(commands, VK_STENCIL_FACE_BACK_BIT, depth.back.*members...);
    }

    void setTargets(auto command, auto part) const
    {
        std::array<std::remove_cvref_t<decltype(std::invoke(part, TargetBlend()))>, pso::maxTargets> parts{};
        std::ranges::transform(values.targets, parts.begin(), part);
        if (values.blend.attachmentCount > 0)
            command(commands, 0, values.blend.attachmentCount, parts.data());
    }
};
using Recording = const RecordingOf;

VkColorBlendEquationEXT equationOf(const TargetBlend& it)
{
    return {it.srcColorBlendFactor, it.dstColorBlendFactor, it.colorBlendOp,
            it.srcAlphaBlendFactor, it.dstAlphaBlendFactor, it.alphaBlendOp};
}

struct Settable {
    VkDynamicState number;
    std::string_view needs;
    void (*record)(Recording& it) = nullptr;
};

/// Discarding is not among them: a pipeline that discards has no state for what would follow.
constexpr Settable settable[] = {
    {VK_DYNAMIC_STATE_LINE_WIDTH, "", [](Recording& it) { it.vk.CmdSetLineWidth(it.commands, it.raster.lineWidth); }},
    {VK_DYNAMIC_STATE_DEPTH_BIAS, "",
     [](Recording& it) {
         it.vk.CmdSetDepthBias(it.commands, it.raster.depthBiasConstantFactor, it.raster.depthBiasClamp,
                               it.raster.depthBiasSlopeFactor);
     }},
    {VK_DYNAMIC_STATE_BLEND_CONSTANTS, "",
     [](Recording& it) { it.vk.CmdSetBlendConstants(it.commands, it.values.blend.blendConstants); }},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS, "",
     [](Recording& it) { it.vk.CmdSetDepthBounds(it.commands, it.depth.minDepthBounds, it.depth.maxDepthBounds); }},
    {VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, "",
     [](Recording& it) { it.setFaces(it.vk.CmdSetStencilCompareMask, &VkStencilOpState::compareMask); }},
    {VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, "",
     [](Recording& it) { it.setFaces(it.vk.CmdSetStencilWriteMask, &VkStencilOpState::writeMask); }},
    {VK_DYNAMIC_STATE_STENCIL_REFERENCE, "",
     [](Recording& it) { it.setFaces(it.vk.CmdSetStencilReference, &VkStencilOpState::reference); }},
    {VK_DYNAMIC_STATE_CULL_MODE, "extendedDynamicState",
     [](Recording& it) { it.vk.CmdSetCullMode(it.commands, it.raster.cullMode); }},
    {VK_DYNAMIC_STATE_FRONT_FACE, "extendedDynamicState",
     [](Recording& it) { it.vk.CmdSetFrontFace(it.commands, it.raster.frontFace); }},
    {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, "extendedDynamicState",
     [](Recording& it) { it.vk.CmdSetDepthTestEnable(it.commands, it.depth.depthTestEnable); }},
    {VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, "extendedDynamicState",
     [](Recording& it) { it.vk.CmdSetDepthWriteEnable(it.commands, it.depth.depthWriteEnable); }},
    {VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, "extendedDynamicState",
     [](Recording& it) { it.vk.CmdSetDepthCompareOp(it.commands, it.depth.depthCompareOp); }},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE, "extendedDynamicState",
     [](Recording& it) { it.vk.CmdSetDepthBoundsTestEnable(it.commands, it.depth.depthBoundsTestEnable); }},
    {VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, "extendedDynamicState",
     [](Recording& it) { it.vk.CmdSetStencilTestEnable(it.commands, it.depth.stencilTestEnable); }},
    {VK_DYNAMIC_STATE_STENCIL_OP, "extendedDynamicState",
     [](Recording& it) {
         it.setFaces(it.vk.CmdSetStencilOp, &VkStencilOpState::failOp, &VkStencilOpState::passOp,
                     &VkStencilOpState::depthFailOp, &VkStencilOpState::compareOp);
     }},
    {VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, "extendedDynamicState2",
     [](Recording& it) { it.vk.CmdSetDepthBiasEnable(it.commands, it.raster.depthBiasEnable); }},
    {VK_DYNAMIC_STATE_LOGIC_OP_EXT, "extendedDynamicState2LogicOp",
     [](Recording& it) { it.vk.CmdSetLogicOpEXT(it.commands, it.values.blend.logicOp); }},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_EXT, "VK_EXT_line_rasterization",
     [](Recording& it) {
         it.vk.CmdSetLineStippleEXT(it.commands, it.lines.lineStippleFactor, it.lines.lineStipplePattern);
     }},
    {VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT, "extendedDynamicState3DepthClampEnable",
     [](Recording& it) { it.vk.CmdSetDepthClampEnableEXT(it.commands, it.raster.depthClampEnable); }},
    {VK_DYNAMIC_STATE_POLYGON_MODE_EXT, "extendedDynamicState3PolygonMode",
     [](Recording& it) { it.vk.CmdSetPolygonModeEXT(it.commands, it.raster.polygonMode); }},
    {VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, "extendedDynamicState3AlphaToCoverageEnable",
     [](Recording& it) { it.vk.CmdSetAlphaToCoverageEnableEXT(it.commands, it.values.samples.alphaToCoverageEnable); }},
    {VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT, "extendedDynamicState3LogicOpEnable",
     [](Recording& it) { it.vk.CmdSetLogicOpEnableEXT(it.commands, it.values.blend.logicOpEnable); }},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, "extendedDynamicState3ColorBlendEnable",
     [](Recording& it) { it.setTargets(it.vk.CmdSetColorBlendEnableEXT, &TargetBlend::blendEnable); }},
    {VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, "extendedDynamicState3ColorBlendEquation",
     [](Recording& it) { it.setTargets(it.vk.CmdSetColorBlendEquationEXT, equationOf); }},
    {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, "extendedDynamicState3ColorWriteMask",
     [](Recording& it) { it.setTargets(it.vk.CmdSetColorWriteMaskEXT, &TargetBlend::colorWriteMask); }},
    {VK_DYNAMIC_STATE_CONSERVATIVE_RASTERIZATION_MODE_EXT,
     "extendedDynamicState3ConservativeRasterizationMode VK_EXT_conservative_rasterization",
     [](Recording& it) {
         it.vk.CmdSetConservativeRasterizationModeEXT(it.commands,
                                                      it.values.conservative.conservativeRasterizationMode);
     }},
    {VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT, "extendedDynamicState3DepthClipEnable depthClipEnable",
     [](Recording& it) { it.vk.CmdSetDepthClipEnableEXT(it.commands, it.values.depthClip); }},
    {VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT, "extendedDynamicState3ProvokingVertexMode VK_EXT_provoking_vertex",
     [](Recording& it) { it.vk.CmdSetProvokingVertexModeEXT(it.commands, it.values.provoking.provokingVertexMode); }},
    {VK_DYNAMIC_STATE_LINE_RASTERIZATION_MODE_EXT,
     "extendedDynamicState3LineRasterizationMode VK_EXT_line_rasterization",
     [](Recording& it) { it.vk.CmdSetLineRasterizationModeEXT(it.commands, it.lines.lineRasterizationMode); }},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT, "extendedDynamicState3LineStippleEnable VK_EXT_line_rasterization",
     [](Recording& it) { it.vk.CmdSetLineStippleEnableEXT(it.commands, it.lines.stippledLineEnable); }},
};
static_assert(std::size(settable) <= 8 * sizeof(VariantStates::Set));

/// Only an engine sets these states.
constexpr Settable engineStates[] = {
    {VK_DYNAMIC_STATE_VIEWPORT, ""},
    {VK_DYNAMIC_STATE_SCISSOR, ""},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, "extendedDynamicState"},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, "extendedDynamicState"},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, "extendedDynamicState"},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, "extendedDynamicState"},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, "extendedDynamicState2"},
    {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, "extendedDynamicState2"},
    {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, "extendedDynamicState2PatchControlPoints"},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, "vertexInputDynamicState"},
    {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, "colorWriteEnable"},
    {VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR, "VK_KHR_fragment_shading_rate"},
    {VK_DYNAMIC_STATE_DISCARD_RECTANGLE_EXT, "VK_EXT_discard_rectangles"},
    {VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT, "VK_EXT_sample_locations"},
    {VK_DYNAMIC_STATE_TESSELLATION_DOMAIN_ORIGIN_EXT, "extendedDynamicState3TessellationDomainOrigin"},
    {VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, "extendedDynamicState3RasterizationSamples"},
    {VK_DYNAMIC_STATE_SAMPLE_MASK_EXT, "extendedDynamicState3SampleMask"},
    {VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT, "extendedDynamicState3AlphaToOneEnable"},
    {VK_DYNAMIC_STATE_RASTERIZATION_STREAM_EXT, "extendedDynamicState3RasterizationStream"},
    {VK_DYNAMIC_STATE_EXTRA_PRIMITIVE_OVERESTIMATION_SIZE_EXT, "extendedDynamicState3ExtraPrimitiveOverestimationSize"},
    {VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT, "extendedDynamicState3SampleLocationsEnable"},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT, "extendedDynamicState3ColorBlendAdvanced"},
    {VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT, "extendedDynamicState3DepthClipNegativeOneToOne"},
};

constexpr VariantStates::Set setOf(VkDynamicState number)
{
    return 1U << (std::ranges::find(settable, number, &Settable::number) - settable);
}

void forEachState(VariantStates::Set set, const auto& visit)
{
    for (; set != 0; set &= set - 1)
        visit(static_cast<std::size_t>(std::countr_zero(set)));
}

/// Gives the words that stand for a state in Loader::settings().
std::vector<std::string_view> wordsFor(const Settable& state)
{
    std::vector<std::string_view> words = pso::split(state.needs, ' ');
    words.emplace_back("usesDynamicState");
    return words;
}

bool blendsInAdvancedWays(const PipelineState& state)
{
    for (int target = 0; target < targetCountOf(state); ++target) {
        if (const pso::Value& operation = state.get("blend.rt#.op", target);
            operation.isFixed() && pso::choices::isAdvancedBlendOp(operation.bits))
            return true;
    }
    return false;
}

} // namespace

std::optional<std::string_view> needsOfDynamicState(std::uint32_t number)
{
    for (const std::span<const Settable> states : {std::span<const Settable>(settable), {engineStates}}) {
        for (const Settable& state : states) {
            if (static_cast<std::uint32_t>(state.number) == number)
                return state.needs;
        }
    }
    return std::nullopt;
}

VariantStates::VariantStates(const Gpu& gpu)
    : m_gpu(gpu), m_stateOfField(std::ranges::max(pso::allFields(), {}, &Field::id).id + 1U)
{
    for (const Settable& state : settable) {
        const auto& fields = findDynamicState(state.number)->fields;
        m_firstFields.push_back(fields.front());
        for (const Field* field : fields)
            m_stateOfField[field->id] = setOf(state.number);
        if (gpu.options.usesDynamicState && gpu.has(state.needs))
            m_available |= setOf(state.number);
    }
    if (!gpu.has("depthClipEnable")) // Clipping then follows from clamping.
        m_stateOfField[pso::field("raster.depth_clip").id] = setOf(VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT);
}

VariantStates::Set VariantStates::setWith(VkDynamicState number)
{
    return std::ranges::count(settable, number, &Settable::number) > 0 ? setOf(number) : 0;
}

VariantStates::Set VariantStates::chooseFor(const PipelineState& state) const
{
    if (state.kind != pso::PipelineKind::graphics || isLibrary(state))
        return 0;
    Set set = m_available;
    forEachState(m_available, [&](std::size_t i) {
        if (state.get(*m_firstFields[i]).dynamic)
            set &= ~(1U << i);
    });
    if (state.get("raster.depth_clip").isAbsent()) // It follows a clamp that only the engine knows.
        set &= ~setOf(VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT);
    if (blendsInAdvancedWays(state))
        set &= ~(setOf(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) | setOf(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT));
    return set;
}

VariantStates::Remainder VariantStates::remainderOf(const PipelineState& state, Set set) const
{
    constexpr std::uint32_t dynamicMark = 1U << 16;
    const pso::FieldId implied = pso::field("blend.independent").id;
    Remainder remainder;
    for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil}) {
        for (const auto& [id, value] : state.group(slot).values()) {
            const Field* field = pso::findField(id);
            if (!field || id == implied || m_stateOfField[id] & set)
                continue;
            if (value.dynamic)
                remainder.emplace_back(id | dynamicMark, 0);
            else if (value.bits != field->defaultBits)
                remainder.emplace_back(id, value.bits);
        }
    }
    if (const Field& clip = pso::field("raster.depth_clip"); state.get(clip).isAbsent()) // Which is not its default.
        remainder.emplace_back(clip.id | dynamicMark, 1);
    std::ranges::sort(remainder);
    return remainder;
}

void VariantStates::clear(PipelineState& state, Set set) const
{
    for (const Field& field : set == 0 ? std::span<const Field>() : pso::allFields()) {
        if (m_stateOfField[field.id] & set)
            state.set(field, {.stored = true, .dynamic = true, .bits = field.defaultBits});
    }
}

std::vector<VkDynamicState> VariantStates::numbersOf(Set set) const
{
    std::vector<VkDynamicState> numbers;
    forEachState(set, [&](std::size_t i) { numbers.push_back(settable[i].number); });
    return numbers;
}

void VariantStates::record(VkCommandBuffer commands, const FixedFunction& values, Set set) const
{
    Recording recording{m_gpu.vk, commands, values};
    forEachState(set, [&](std::size_t i) { settable[i].record(recording); });
}

std::set<std::string_view> VariantStates::features() const
{
    std::set<std::string_view> names;
    forEachState(m_available,
                 [&](std::size_t i) { std::ranges::copy(wordsFor(settable[i]), std::inserter(names, names.end())); });
    return names;
}

void VariantStates::limitTo(std::string_view settings)
{
    const std::vector<std::string_view> allowed = pso::split(settings, ' ');
    forEachState(m_available, [&](std::size_t i) {
        if (!std::ranges::all_of(wordsFor(settable[i]),
                                 [&](std::string_view it) { return std::ranges::count(allowed, it) > 0; }))
            m_available &= ~(1U << i);
    });
}

std::string VariantStates::whyCompiledIn(const Field& field) const
{
    const Set state = m_stateOfField[field.id];
    const std::string_view lacking = state ? m_gpu.lacks(settable[std::countr_zero(state)].needs) : "";
    if (!lacking.empty())
        return fmt::format("It changes {}, which takes {} to set at draw time.", field.path, lacking);
    return fmt::format("It changes {}, {}.", field.path,
                       !m_gpu.options.usesDynamicState ? "and dynamic state is switched off"
                       : state & ~m_available          ? "which the baked cache has compiled in"
                                                       : "which cannot be set at draw time");
}

} // namespace psokiln::vulkan
