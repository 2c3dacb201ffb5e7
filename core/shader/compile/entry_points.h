#pragma once

#include "shader/compile/source_compiler.h"

namespace psokiln {

/// The entry points that a shader file offers, source or compiled, in the order that it has them. HLSL does not mark
/// them, so there they are told by their semantics and attributes. The shader's stage and entry point do not count.
Result<std::vector<pso::EntryPoint>> findEntryPoints(const SourceShader& shader);

} // namespace psokiln
