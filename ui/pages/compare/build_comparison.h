#pragma once

#include "compare/grouped_diff.h"
#include "compare/nearest.h"
#include "ui/document/snapshot.h"

namespace psokiln::ui {

/// A document against another archive. The later of the two is also the one that ships, and the earlier the capture.
struct BuildComparison {
    SnapshotPtr own;
    Path path;
    Project other;
    bool isOwnLater = true;
    ArchiveDiff diff;
    std::vector<DiffGroup> groups;
    Coverage coverage;
    std::vector<PipelineIndex> misses;         ///< Sorted by shader or material.
    std::vector<std::uint32_t> placesOfMisses; ///< Each pipeline's position in `misses`.

    const Archive& earlier() const { return isOwnLater ? other.archive() : own->archive(); }
    const Archive& later() const { return isOwnLater ? own->archive() : other.archive(); }
};

using BuildComparisonPtr = std::shared_ptr<const BuildComparison>;

} // namespace psokiln::ui
