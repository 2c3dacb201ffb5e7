#pragma once

#include "bake/originals.h"
#include "workspace/working_copy.h"

namespace psokiln {

struct RebakeOptions {
    BakeOptions bake;
    /// The output is only a copy, such as one for another target, so the working copy stays as it is.
    bool isSideCopy = false;
    /// Another program's version of the output, which the user has agreed to replace.
    std::optional<FileVersion> overwritten;

    /// A change to this file need not be reloaded first. Often empty.
    Path ignoredChange() const { return overwritten ? bake.output : Path(); }
};

/// A rebake that is encoded but not written, with all that the user has to agree to first.
struct RebakePlan {
    WorkingCopy copy; ///< The copy as it was when the plan was made.
    BakePlan bake;
    /// An open recipe is saved with its archive, which is only build output.
    bool savesRecipe = false;
    /// The format cannot keep everything, and no saved recipe will.
    bool losesEdits = false;
    /// Pipelines that something else put into the output, and that this would remove or change.
    std::vector<std::string> displaced;
    /// A lasting copy of the output is made first, and that is worth saying.
    bool announcesCopy = false;

    bool needsConsent() const { return losesEdits || !displaced.empty() || announcesCopy; }
};

Result<RebakePlan> planRebake(const WorkingCopy& copy, RebakeOptions options, Job& job);
/// Frees the plan's encoded bytes as well, which takes too long for a window's thread.
Result<BakeResult> commitRebake(RebakePlan& plan, Job& job);

/// After a reload has failed with `error`. If a build has broken an import, memory may hold its last good copy.
bool mayRebakeWithoutReload(const DiskChanges& changes, const Error& error);

} // namespace psokiln
