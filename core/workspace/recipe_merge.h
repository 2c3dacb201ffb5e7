#pragma once

#include "model/archive.h"
#include "recipe/recipe.h"

namespace psokiln {

/// Edits, with what it takes to merge them into files that have changed since.
struct UnsavedEdits {
    Recipe base; ///< What they started from.
    Recipe edited;
    Path undeleted; ///< An archive of pipelines that the edits have, and the imports no longer do. Mostly empty.
};

enum class Side : std::uint8_t { ours, theirs };

struct MergedRecipe {
    Recipe recipe;
    /// What the two sides changed in different ways, as `raster.cull of the variant "rock/wet"`.
    std::vector<std::string> conflicts;
};

/// A three-way merge, entry by entry and field by field: `base` with the changes of both sides. Where they conflict,
/// `winner` has its way. All three must have their paths relative to one folder. The imports are always theirs,
/// and `imported` is what those hold.
MergedRecipe mergeRecipes(const Recipe& base, const Recipe& ours, const Recipe& theirs, const Archive& imported,
                          Side winner);

} // namespace psokiln
