#pragma once

#include <psokiln/pso/fields.h>

/// When a field has no effect. A switch that is set at draw time counts as on. Private to this library.
namespace psokiln::pso::ignored {

std::string_view withoutPixels(const PipelineState& state, int index);
std::string_view withoutTarget(const PipelineState& state, int target);
std::string_view withoutIndependentSwitch(const PipelineState& state, int index);
std::string_view withoutChannels(const PipelineState& state, int target);
std::string_view withoutBlending(const PipelineState& state, int target);
std::string_view withoutColorFactors(const PipelineState& state, int target);
std::string_view withoutAlphaFactors(const PipelineState& state, int target);
std::string_view withoutLogicOp(const PipelineState& state, int target);
std::string_view withoutConstantFactor(const PipelineState& state, int index);
std::string_view withoutBias(const PipelineState& state, int index);
std::string_view withoutBiasAmount(const PipelineState& state, int index);
std::string_view withoutLines(const PipelineState& state, int index);
std::string_view withQuadLines(const PipelineState& state, int index);
std::string_view withoutStipple(const PipelineState& state, int index);
std::string_view withoutDepthTarget(const PipelineState& state, int index);
std::string_view withoutDepthTest(const PipelineState& state, int index);
std::string_view withoutBoundsTest(const PipelineState& state, int index);
std::string_view withoutStencil(const PipelineState& state, int face);
std::string_view withoutDepthFailure(const PipelineState& state, int face);
std::string_view withoutSampleShading(const PipelineState& state, int index);
std::string_view withoutTessellation(const PipelineState& state, int index);

} // namespace psokiln::pso::ignored
