#pragma once

#include "recipe/recipe.h"

namespace psokiln {

/// The fields of a pipeline that a recipe makes from shader files, apart from its vertex layout and its constants.
/// Defaults that do not apply to it are passed over; its own settings must.
Result<PipelineState> authoredState(const PipelineEntry& entry, const PipelineEntry& defaults, Api api);

/// Leaves to draw time what the entry says. It comes after the vertex layout, whose strides may be among that.
Result<> applyDynamic(PipelineState& state, const PipelineEntry& entry, const PipelineEntry& defaults);

/// Null if it has none, or cannot have one.
const SpelledObject* passOf(const PipelineEntry& entry, const PipelineEntry& defaults, Api api);

} // namespace psokiln
