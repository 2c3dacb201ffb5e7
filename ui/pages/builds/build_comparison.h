#pragma once

#include "compare/grouped_diff.h"
#include "compare/nearest.h"
#include "ui/document/snapshot.h"

namespace psokiln::ui {

/// A document against another archive. Every view reads from the earlier to the later, so a miss is a pipeline that the
/// later one has and the earlier one lacks.
struct BuildComparison {
    SnapshotPtr earlier;
    SnapshotPtr later;
    bool isOwnLater = true;
    ArchiveDiff diff;
    std::vector<DiffGroup> groups;
    Coverage coverage;
    std::vector<PipelineIndex> misses;         ///< Sorted by shader or material.
    std::vector<std::uint32_t> placesOfMisses; ///< Each pipeline's position in `misses`.
};

using BuildComparisonPtr = std::shared_ptr<const BuildComparison>;

} // namespace psokiln::ui
