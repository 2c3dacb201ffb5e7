#pragma once

#include "bake/bake.h"
#include "lint/lint.h"
#include "recipe/recipe_editor.h"

namespace psokiln {

/// The errors that a project's recipe brings in. Those that its imports had already are not among them.
Result<std::vector<Finding>> newErrors(const Project& project, Job& job);

/// Plans a bake of the project's archive, for the recipe's target unless another is given. Refuses a recipe with
/// errors, imports that disagree, and new errors, the last with Code::invalidState.
Result<BakePlan> planBake(const Project& project, BakeOptions options, Job& job);
/// The same for a part of its archive.
Result<BakePlan> planBake(const Project& project, const Archive& part, BakeOptions options, Job& job);

/// True if a bake of the project over `existing` would change no pipeline.
bool isBakedInto(const Project& project, const Archive& existing, Job& job);
/// Checks whether `baked` is up to date with the project. It also knows a fresh bake in a format that renames or
/// adjusts pipelines.
std::vector<Finding> checkFreshness(const Archive& baked, const Project& project, Job& job);

Result<> applyFix(RecipeEditor& editor, const std::string& pipeline, const BrokenRule& rule);

} // namespace psokiln
