#pragma once

#include "compare/driver_caches.h"
#include "compare/grouped_diff.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct DiffOptions {
    Comparison comparison = Comparison::effect;
    std::vector<std::string> pipelines; ///< One of each project, to compare only those two.
};

/// What changed from one build to another. If either is a driver's cache, it says whether the first would be rejected
/// where the second was made.
Result<Report> diff(const Project& from, const Project& to, const DiffOptions& options, Job& job);

/// "2 added, 0 removed, 1 changed, 58 unchanged. A patch has to carry 4.1 KiB of new components."
std::string summary(const ArchiveDiff& diff);
/// Only the counts, in which the pipelines that the groups pair are changed ones.
std::string summary(const ArchiveDiff& diff, std::span<const DiffGroup> groups);

} // namespace psokiln::operations
