#pragma once

#include "shader/read/reflection.h"

namespace psokiln {

/// HLSL for a vertex shader, "main", that projects a position and passes on all that a pixel shader takes.
std::string starterVertexShader(const Reflection& pixelShader);

} // namespace psokiln
