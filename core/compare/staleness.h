#pragma once

#include "model/archive.h"

namespace psokiln {

/// Sound archives that are nonetheless not what the engine needs.

std::optional<Finding> checkTarget(const Archive& archive, std::string_view wanted);

/// What differs between an archive and what its recipe gives today: a finding for each changed source file, and
/// one for all other changes.
std::vector<Finding> checkFreshness(const Archive& baked, const Archive& fromRecipe);

} // namespace psokiln
