#pragma once

#include "shader/read/reflection.h"

namespace psokiln {

/// A vertex shader, "main", for a pixel shader with these inputs. Attribute 0 is the position in clip space, and each
/// attribute after it goes to one input unchanged.
Result<SharedBytes> passThroughShader(std::span<const Signal> pixelInputs);

} // namespace psokiln
