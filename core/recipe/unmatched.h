#pragma once

#include "recipe/resolve.h"

namespace psokiln {

/// The names under "remove" that neither an import nor a matrix supplies.
std::vector<std::string> unmatchedRemovals(const Recipe& recipe, const Archive& imported, const Resolved& resolved);

/// Warnings for those, for matrices whose query matches nothing, and for features that change nothing. They are no
/// errors: baking over an import, or a later build of it, can take away what an entry used to match.
std::vector<Finding> unmatchedEntries(const Recipe& recipe, const Combinations& combinations, const Archive& imported,
                                      const Resolved& resolved);

} // namespace psokiln
