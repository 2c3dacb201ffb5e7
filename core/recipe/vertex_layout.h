#pragma once

#include "shader/read/reflection.h"
#include "state/settings.h"

namespace psokiln {

/// Sets the attributes and buffers that a recipe's elements describe. `inputs` are those of a SPIR-V vertex shader.
Result<> applyVertexLayout(PipelineState& state, std::span<const Settings> elements, std::span<const Signal> inputs);

} // namespace psokiln
