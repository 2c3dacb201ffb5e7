
#include "runtime/vulkan/terms.h"

#include "pso/text.h"

#include <vulkan/vulkan_core.h>

namespace psokiln::vulkan {
namespace {

/// VkDynamicState numbers, and the patterns of the fields that each leaves to draw time.
constexpr std::pair<std::uint32_t, std::string_view> dynamicPatterns[] = {
    {0, "viewport.rectangles"},
    {1, "viewport.scissors"},
    {2, "raster.line_width"},
    {3, "raster.depth_bias raster.slope_bias raster.bias_clamp"},
    {4, "blend.constant.#"},
    {5, "depth.bounds_min depth.bounds_max"},
    {6, "stencil.#.read_mask"},
    {7, "stencil.#.write_mask"},
    {8, "stencil.#.reference"},
    {1000259000, "raster.stipple_factor raster.stipple_pattern"},
    {1000267000, "raster.cull"},
    {1000267001, "raster.front_ccw"},
    {1000267002, "topology"},
    {1000267003, "viewport.count viewport.rectangles"},
    {1000267004, "viewport.scissor_count viewport.scissors"},
    {1000267005, "vertex.buffer#.stride"},
    {1000267006, "depth.test"},
    {1000267007, "depth.write"},
    {1000267008, "depth.func"},
    {1000267009, "depth.bounds_test"},
    {1000267010, "stencil.enable"},
    {1000267011, "stencil.#.func stencil.#.pass stencil.#.fail stencil.#.depth_fail"},
    {1000352000, "vertex.count"},
    {1000377000, "tessellation.control_points"},
    {1000377001, "raster.discard"},
    {1000377002, "raster.bias_enable"},
    {1000377003, "blend.rt0.logic_op"},
    {1000377004, "primitive_restart"},
    {1000455002, "tessellation.origin"},
    {1000455003, "raster.depth_clamp"},
    {1000455004, "raster.fill"},
    {1000455005, "samples.count"},
    {1000455006, "samples.mask"},
    {1000455007, "blend.alpha_to_coverage"},
    {1000455008, "samples.alpha_to_one"},
    {1000455009, "blend.rt0.logic_enable"},
    {1000455010, "blend.rt#.enable"},
    {1000455011, "blend.rt#.src blend.rt#.dst blend.rt#.op blend.rt#.src_alpha blend.rt#.dst_alpha blend.rt#.op_alpha"},
    {1000455012, "blend.rt#.write_mask"},
    {1000455014, "raster.conservative"},
    {1000455016, "raster.depth_clip"},
    {1000455019, "raster.provoking_vertex"},
    {1000455020, "raster.line_mode"},
    {1000455021, "raster.stipple"},
    {1000455022, "viewport.negative_depth"},
};

} // namespace

std::optional<Stage> stageOfBit(std::uint64_t bit)
{
    const auto found = std::ranges::find(pso::allStages, bit, vulkanBitOf);
    return found == pso::allStages.end() ? std::nullopt : std::optional(*found);
}

std::uint64_t creationFlags(const PipelineState& state)
{
    const pso::State& hints = state.group(Slot::hints);
    const pso::Extra* wideFlags = hints.findExtra(paths::wideFlags); // They replace the others.
    const pso::Extra* flags = wideFlags ? wideFlags : hints.findExtra(paths::flags);
    return flags ? std::strtoull(flags->json.c_str(), nullptr, 10) : 0;
}

bool isLibrary(const PipelineState& state)
{
    return creationFlags(state) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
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
