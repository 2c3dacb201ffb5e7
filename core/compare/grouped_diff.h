#pragma once

#include "compare/archive_diff.h"

namespace psokiln {

/// What changed under one shader or material.
struct DiffGroup {
    /// An added pipeline has no `from`, and a removed one no `to`.
    struct Pair {
        PipelineIndex from = noPipeline;
        PipelineIndex to = noPipeline;
    };

    std::string title;
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    std::string keywords; ///< Those that it has gained and lost altogether: "+_EMISSION −FOG_LINEAR".
    std::vector<Pair> pairs;
};

/// The groups in which anything changed, with the most changes first. Of pipelines that are named by hash, an added
/// one pairs with the removed one of its shader and pass that is most like it.
std::vector<DiffGroup> groupChanges(const Archive& from, const Archive& to, const ArchiveDiff& diff);

/// "+_EMISSION, Cull: Back → None".
std::string describeChange(const Archive& from, const Archive& to, const DiffGroup::Pair& pair);

} // namespace psokiln
