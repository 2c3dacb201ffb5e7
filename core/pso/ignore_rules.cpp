#include "pso/ignore_rules.h"

#include <psokiln/pso/pipeline_state.h>
#include <psokiln/pso/pixel_formats.h>

#include <utility>

namespace psokiln::pso::ignored {
namespace {

constexpr std::string_view inEffect;

/// The first reason that applies.
std::string_view either(std::string_view earlier, bool condition, std::string_view reason)
{
    return !earlier.empty() ? earlier : condition ? reason : inEffect;
}

bool isNoFormat(const Value& value)
{
    return !value.stored || PixelFormat(value.bits).isNone();
}

/// A library without the output part knows nothing about its targets, so nothing follows from them.
bool knowsTargets(const PipelineState& state)
{
    return state.get("targets.count").stored;
}

std::string_view withoutFactors(const PipelineState& state, std::string_view operation, int target)
{
    const std::string_view chosen = state.choice(operation, target);
    const bool isAdvanced = !chosen.empty() && choices::isAdvancedBlendOp(state.get(operation, target).bits);
    return either(withoutBlending(state, target), chosen == "min" || chosen == "max" || isAdvanced,
                  isAdvanced ? "An advanced operation uses no factors." : "Minimum and maximum use no factors.");
}

} // namespace

std::string_view withoutPixels(const PipelineState& state, int /*index*/)
{
    return state.isOn("raster.discard") ? "The rasterizer discards everything." : inEffect;
}

std::string_view withoutTarget(const PipelineState& state, int target)
{
    if (traits(state.api).hasIndependentBlendSwitch && target > 0 && state.isOff("blend.independent"))
        return "Independent blending is off, so target 0 speaks for every target.";
    // D3D12 pipelines often leave the target count to the last moment, so their first target always counts.
    const bool isMissing = knowsTargets(state) && std::cmp_greater_equal(target, state.get("targets.count").bits);
    return either(withoutPixels(state, 0), isMissing && (target > 0 || traits(state.api).knowsItsPass),
                  "The pipeline has no such colour target.");
}

std::string_view withoutIndependentSwitch(const PipelineState& state, int index)
{
    return either(withoutPixels(state, index), !traits(state.api).hasIndependentBlendSwitch,
                  "It only says whether the targets' settings differ.");
}

std::string_view withoutChannels(const PipelineState& state, int target)
{
    return either(withoutTarget(state, target), state.isOff("blend.rt#.write_mask", target), "No channel is written.");
}

std::string_view withoutBlending(const PipelineState& state, int target)
{
    return either(withoutChannels(state, target), state.isOff("blend.rt#.enable", target), "Blending is off.");
}

std::string_view withoutColorFactors(const PipelineState& state, int target)
{
    return withoutFactors(state, "blend.rt#.op", target);
}

std::string_view withoutAlphaFactors(const PipelineState& state, int target)
{
    return withoutFactors(state, "blend.rt#.op_alpha", target);
}

std::string_view withoutLogicOp(const PipelineState& state, int target)
{
    return either(withoutTarget(state, target), state.isOff("blend.rt#.logic_enable", target),
                  "The logic operation is off.");
}

std::string_view withoutConstantFactor(const PipelineState& state, int /*index*/)
{
    for (int target = 0; target < maxTargets; ++target) {
        for (const auto* factor : {"blend.rt#.src", "blend.rt#.dst", "blend.rt#.src_alpha", "blend.rt#.dst_alpha"}) {
            const bool mayUseIt =
                state.get(factor, target).dynamic || state.choice(factor, target).ends_with("_factor");
            if (mayUseIt && withoutBlending(state, target).empty())
                return inEffect;
        }
    }
    return "No blend factor uses the constant.";
}

std::string_view withoutBias(const PipelineState& state, int /*index*/)
{
    return state.isOff("raster.bias_enable") ? "Depth bias is off." : inEffect;
}

std::string_view withoutBiasAmount(const PipelineState& state, int index)
{
    const bool isZero = state.isOff("raster.depth_bias") && state.isOff("raster.slope_bias");
    return either(withoutBias(state, index), isZero, "There is no bias to clamp.");
}

std::string_view withoutLines(const PipelineState& state, int /*index*/)
{
    const bool mayReshape = state.hasStage(Stage::gs) || state.hasStage(Stage::ds) || state.hasStage(Stage::ms);
    const bool solidTriangles =
        state.choice("topology").starts_with("triangle") && state.choice("raster.fill") == "solid";
    return solidTriangles && !mayReshape ? "The pipeline draws no lines." : inEffect;
}

std::string_view withQuadLines(const PipelineState& state, int index)
{
    return either(withoutLines(state, index), state.isOn("raster.multisample"), "Quadrilateral lines take precedence.");
}

std::string_view withoutStipple(const PipelineState& state, int index)
{
    return either(withoutLines(state, index), state.isOff("raster.stipple"), "Line stipple is off.");
}

std::string_view withoutDepthTarget(const PipelineState& state, int index)
{
    const bool hasNone = traits(state.api).knowsItsPass && knowsTargets(state) &&
                         isNoFormat(state.get("targets.depth")) && isNoFormat(state.get("targets.stencil"));
    return either(withoutPixels(state, index), hasNone, "The pass has no depth or stencil target.");
}

std::string_view withoutDepthTest(const PipelineState& state, int index)
{
    return either(withoutDepthTarget(state, index), state.isOff("depth.test"), "The depth test is off.");
}

std::string_view withoutBoundsTest(const PipelineState& state, int index)
{
    return either(withoutDepthTarget(state, index), state.isOff("depth.bounds_test"), "The depth bounds test is off.");
}

std::string_view withoutStencil(const PipelineState& state, int face)
{
    return either(withoutDepthTarget(state, face), state.isOff("stencil.enable"), "The stencil test is off.");
}

std::string_view withoutDepthFailure(const PipelineState& state, int face)
{
    return either(withoutStencil(state, face), state.isOff("depth.test"), "The depth test is off, so it never fails.");
}

std::string_view withoutSampleShading(const PipelineState& state, int index)
{
    return either(withoutPixels(state, index), state.isOff("samples.shading"), "Sample shading is off.");
}

std::string_view withoutTessellation(const PipelineState& state, int /*index*/)
{
    return state.hasStage(Stage::hs) ? inEffect : "The pipeline does not tessellate.";
}

} // namespace psokiln::pso::ignored
