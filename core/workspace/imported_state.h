#pragma once

#include "model/archive.h"
#include "recipe/recipe.h"

/// An edit of an imported pipeline can conflict with a change inside the import, which no recipe shows. Spelling out
/// what each version of the import holds, as entries, lets mergeRecipes() see those changes too.
namespace psokiln {

/// Entries for what `imported` holds of all that `edited` replaces, changes or removes. It leaves out whatever `saved`
/// has an entry for, since a saved recipe overrides its imports on purpose.
Recipe importedState(const Archive& imported, const Recipe& edited, const Recipe& saved);

/// Adds the entries of importedState() that `recipe` has nothing for.
Recipe withImportedState(Recipe recipe, const Recipe& state);

/// Takes out the edits that a merge has only copied from `state`.
void dropImportedEdits(Recipe& merged, const Recipe& state, const Recipe& edited);

} // namespace psokiln
