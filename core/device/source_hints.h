#pragma once

#include "base/path.h"
#include "recipe/material.h"

namespace psokiln {

/// What only a shader's text says, since compiling drops it: the values that constants are declared with, the state of
/// static samplers, and which directions of light it reverses. It may name variables that are no constants.
Material hintsIn(std::span<const Path> sources);

} // namespace psokiln
