#pragma once

#include "operations/bake.h"

/// Both of these plan for the format of their inputs unless the options name an output.
namespace psokiln::operations {

struct MergeOptions {
    BakeOptions bake;
    Preference preference = Preference::neither;
    Access access = mapIfReplaceable;
};

/// Combines archives, or folders of them.
Result<Proposal> merge(const std::vector<Path>& files, const MergeOptions& options, Job& job);

struct PruneOptions {
    BakeOptions bake;
    std::string keep;        ///< A query. Its matches stay with all that they need, and an empty one matches all.
    bool dropsStale = false; ///< Drops the entries whose shaders the game no longer has.
};

/// Drops unused components, and the pipelines that are not to be kept.
Result<Proposal> prune(const Project& project, const PruneOptions& options, Job& job);

} // namespace psokiln::operations
