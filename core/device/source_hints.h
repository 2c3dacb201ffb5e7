#pragma once

#include "base/path.h"
#include "recipe/material.h"

namespace psokiln {

/// What only a shader's text says of its constants: the values that they are declared with, which compiling drops, and
/// which directions of light it reverses. It may name variables that are no constants.
Material hintsIn(std::span<const Path> sources);

} // namespace psokiln
