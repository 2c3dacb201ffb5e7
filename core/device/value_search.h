#pragma once

#include "device/shader_set.h"

namespace psokiln {

/// Draws the shaders small, and alpha-blended on black, with each parameter at its guess.
using TrialDraw = std::function<Picture(std::span<const Parameter>)>;

/// Where the guesses give a picture that is burnt out or black, tries other values for the parameters whose names gave
/// no clue. It keeps those that show the most form. `seed` picks a hue, so that materials differ.
void searchForValues(std::vector<Parameter>& parameters, const ShaderSet& shaders, ContentId seed,
                     const TrialDraw& draw);

} // namespace psokiln
