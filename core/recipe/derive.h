#pragma once

#include "compare/nearest.h"
#include "recipe/recipe_editor.h"

namespace psokiln {

/// Variants as the command line asks for them.
struct DeriveRequest {
    std::string base;
    std::optional<std::string> where; ///< A query for many bases, in place of `base`.
    std::string name;                 ///< May hold {base}. Empty: the base's name, then what was asked for.
    std::vector<std::string> presets;
    std::vector<std::string> assignments; ///< "raster.cull=none".
};

struct Derived {
    Project project;
    std::vector<std::string> names;
};

/// Drops the bases whose variant with `settings` would have the same effect as a pipeline that exists, or as an
/// earlier one of these variants.
void dropRedundantBases(const Archive& archive, std::vector<PipelineIndex>& bases, const Settings& settings);

Result<Derived> deriveVariants(const Project& project, const DeriveRequest& request);

/// Adds a variant for each derivable miss, and gives their names.
Result<std::vector<std::string>> addCoveringVariants(RecipeEditor& editor, const Archive& shipped,
                                                     std::span<const Neighbour> misses);

} // namespace psokiln
