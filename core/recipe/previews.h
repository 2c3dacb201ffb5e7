#pragma once

#include "recipe/project.h"

namespace psokiln {

/// What the recipe says of a pipeline's preview, over what it says of its bases'. Its files have absolute paths.
Material materialOf(const Project& project, const Pipeline& pipeline);
/// The part of that which a lender gives, where its own recipe is silent.
Material lentMaterialOf(const Project& project, const Pipeline& pipeline);

} // namespace psokiln
