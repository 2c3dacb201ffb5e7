#pragma once

#include "model/archive.h"
#include "recipe/recipe.h"

#include <unordered_set>

namespace psokiln {

struct Naming {
    std::vector<Error> errors;
    /// Edited pipelines that an earlier bake over the import has left under keys that the recipe does not know.
    std::unordered_set<std::string> lost;
};

/// A bake has stored the pipeline under a key. This gives it back the name that it had before, and that name's id.
void restoreName(Archive& archive, PipelineIndex index, const std::string& name);

/// Gives imported pipelines the names that the recipe knows them by, and adds its copies of them. A bake over the
/// import may have done some of that already, or renamed what it changed.
Naming nameImports(const Recipe& recipe, Archive& archive);

} // namespace psokiln
