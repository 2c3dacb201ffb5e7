
#include "runtime/vulkan/terms.h"

#include "pso/text.h"

#include <vulkan/vulkan_core.h>

namespace psokiln::vulkan {
namespace {

/// Dynamic states, and the patterns of the fields that each leaves to draw time.
constexpr std::pair<std::uint32_t, std::string_view> dynamicPatterns[] = {
    {VK_DYNAMIC_STATE_VIEWPORT, "viewport.rectangles"},
    {VK_DYNAMIC_STATE_SCISSOR, "viewport.scissors"},
    {VK_DYNAMIC_STATE_LINE_WIDTH, "raster.line_width"},
    {VK_DYNAMIC_STATE_DEPTH_BIAS, "raster.depth_bias raster.slope_bias raster.bias_clamp"},
    {VK_DYNAMIC_STATE_BLEND_CONSTANTS, "blend.constant.#"},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS, "depth.bounds_min depth.bounds_max"},
    {VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, "stencil.#.read_mask"},
    {VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, "stencil.#.write_mask"},
    {VK_DYNAMIC_STATE_STENCIL_REFERENCE, "stencil.#.reference"},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_EXT, "raster.stipple_factor raster.stipple_pattern"},
    {VK_DYNAMIC_STATE_CULL_MODE, "raster.cull"},
    {VK_DYNAMIC_STATE_FRONT_FACE, "raster.front_ccw"},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, "topology"},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, "viewport.count viewport.rectangles"},
    {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, "viewport.scissor_count viewport.scissors"},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, "vertex.buffer#.stride"},
    {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, "depth.test"},
    {VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, "depth.write"},
    {VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, "depth.func"},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE, "depth.bounds_test"},
    {VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, "stencil.enable"},
    {VK_DYNAMIC_STATE_STENCIL_OP, "stencil.#.func stencil.#.pass stencil.#.fail stencil.#.depth_fail"},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, "vertex.count"},
    {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, "tessellation.control_points"},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, "raster.discard"},
    {VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, "raster.bias_enable"},
    {VK_DYNAMIC_STATE_LOGIC_OP_EXT, "blend.rt0.logic_op"},
    {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, "primitive_restart"},
    {VK_DYNAMIC_STATE_TESSELLATION_DOMAIN_ORIGIN_EXT, "tessellation.origin"},
    {VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT, "raster.depth_clamp"},
    {VK_DYNAMIC_STATE_POLYGON_MODE_EXT, "raster.fill"},
    {VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, "samples.count"},
    {VK_DYNAMIC_STATE_SAMPLE_MASK_EXT, "samples.mask"},
    {VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, "blend.alpha_to_coverage"},
    {VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT, "samples.alpha_to_one"},
    {VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT, "blend.rt0.logic_enable"},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, "blend.rt#.enable"},
    {VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
     "blend.rt#.src blend.rt#.dst blend.rt#.op blend.rt#.src_alpha blend.rt#.dst_alpha blend.rt#.op_alpha"},
    {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, "blend.rt#.write_mask"},
    {VK_DYNAMIC_STATE_CONSERVATIVE_RASTERIZATION_MODE_EXT, "raster.conservative"},
    {VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT, "raster.depth_clip"},
    {VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT, "raster.provoking_vertex"},
    {VK_DYNAMIC_STATE_LINE_RASTERIZATION_MODE_EXT, "raster.line_mode"},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT, "raster.stipple"},
    {VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT, "viewport.negative_depth"},
};

} // namespace

std::optional<Stage> stageOfBit(std::uint64_t bit)
{
    const auto found = std::ranges::find(pso::allStages, bit, vulkanBitOf);
    return found == pso::allStages.end() ? std::nullopt : std::optional(*found);
}

std::uint64_t creationFlags(const pso::State& hints)
{
    const pso::Extra* wideFlags = hints.findExtra(paths::wideFlags); // They replace the others.
    const pso::Extra* flags = wideFlags ? wideFlags : hints.findExtra(paths::flags);
    return flags ? std::strtoull(flags->json.c_str(), nullptr, 10) : 0;
}

std::uint64_t lastingFlags(const pso::State& hints)
{
    constexpr std::uint64_t ofTheCapture =
        VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT | VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT |
        VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
        VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
        VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR | VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    return creationFlags(hints) & ~ofTheCapture;
}

bool isLibrary(const PipelineState& state)
{
    return creationFlags(state.group(Slot::hints)) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

std::uint32_t libraryParts(const PipelineState& state)
{
    const pso::Extra* parts = state.group(Slot::options).findExtra(paths::libraryParts);
    return parts ? static_cast<std::uint32_t>(std::strtoull(parts->json.c_str(), nullptr, 10)) : 0;
}

void DynamicState::markIn(PipelineState& state) const
{
    for (const Field* field : fields) {
        // A target or buffer that does not exist is not dynamic.
        if (const pso::Value& value = state.get(*field); value.stored || field->index == 0)
            state.set(*field, {value.stored, true, value.bits, value.text});
    }
}

std::span<const DynamicState> dynamicStates()
{
    static const auto all = [] {
        std::vector<DynamicState> states;
        for (const auto& [number, patterns] : dynamicPatterns) {
            // The scissors' states follow the viewport's.
            const std::uint32_t withCount =
                number <= VK_DYNAMIC_STATE_SCISSOR ? VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT + number : 0;
            DynamicState& state = states.emplace_back(DynamicState{number, {}, withCount});
            for (const std::string_view pattern : pso::split(patterns, ' ')) {
                for (int i = 0; i < pso::fieldCount(pattern); ++i)
                    state.fields.push_back(&pso::field(pattern, i));
            }
        }
        return states;
    }();
    return all;
}

const DynamicState* findDynamicState(std::uint64_t number)
{
    const auto found = std::ranges::find(dynamicStates(), number, &DynamicState::number);
    return found == dynamicStates().end() ? nullptr : &*found;
}

const DynamicState* dynamicStateFor(const Field& field)
{
    const auto found = std::ranges::find_if(
        dynamicStates(), [&](const DynamicState& it) { return std::ranges::count(it.fields, &field) > 0; });
    return found == dynamicStates().end() ? nullptr : &*found;
}

std::vector<std::uint32_t> dynamicStatesIn(const PipelineState& state)
{
    const auto has = [&](const DynamicState& each) { return state.get(*each.fields.front()).dynamic; };
    std::vector<std::uint32_t> numbers;
    for (const DynamicState& each : dynamicStates()) {
        if (has(each) && !(each.supersededBy != 0 && has(*findDynamicState(each.supersededBy))))
            numbers.push_back(each.number);
    }
    return numbers;
}

bool clipFollowsClamp(const PipelineState& state)
{
    const pso::Value& clip = state.get("raster.depth_clip");
    const pso::Value& clamp = state.get("raster.depth_clamp");
    return clip.isFixed() && clamp.isFixed() && clip.bits != clamp.bits &&
           !state.group(Slot::hints).findExtra(paths::statedClip);
}

bool goesWithoutSaying(const Field& field, const PipelineState& state)
{
    const pso::Value& value = state.get(field);
    if (field.path == "raster.depth_clip") {
        const pso::Value& clamp = state.get("raster.depth_clamp");
        return value.dynamic ? clamp.isFixed() && value.bits != clamp.bits : clipFollowsClamp(state);
    }
    return (field.path == "raster.conservative" || field.path == "samples.mask") && value.bits == field.defaultBits;
}

void completeState(PipelineState& state, std::span<const DynamicState* const> dynamic, bool hasVertexInput)
{
    const auto setUnlessStored = [&](std::string_view path, bool condition, std::uint32_t bits) {
        if (condition && !state.get(path).stored)
            state.set(pso::field(path), pso::Value::of(bits));
    };
    const auto countStored = [&](std::string_view pattern) {
        int count = 0;
        while (count < pso::fieldCount(pattern) && state.get(pattern, count).stored)
            ++count;
        return static_cast<std::uint32_t>(count);
    };
    const bool rasterizes = state.get("raster.depth_clamp").stored;
    const bool isClampFixed =
        !std::ranges::count(dynamic, VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT, &DynamicState::number);
    if (isClampFixed && clipFollowsClamp(state))
        state.group(Slot::hints).setExtra({std::string(paths::statedClip), "0"});
    setUnlessStored("raster.depth_clip", rasterizes && isClampFixed, state.get("raster.depth_clamp").bits == 0);
    setUnlessStored("raster.conservative", rasterizes, 0);
    setUnlessStored("samples.mask", state.get("samples.count").stored, 0xffff'ffff);
    setUnlessStored("vertex.count", hasVertexInput, countStored("vertex.attr#.location"));
    const std::uint32_t parts = libraryParts(state);
    const bool hasOutput = parts == 0 || parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    setUnlessStored("targets.count", hasOutput && state.get("targets.depth").stored, countStored("targets.rt#"));

    for (const DynamicState* each : dynamic)
        each->markIn(state);
    state.deriveImpliedSwitches();
}

} // namespace psokiln::vulkan
