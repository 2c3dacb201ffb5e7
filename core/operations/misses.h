#pragma once

#include "compare/misses.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct MissesOptions {
    std::vector<LoggedMiss> logged;
    std::optional<Project> bundle; ///< The cache that the game shipped with.
};

/// Explains the pipelines that an engine's log says were not ready, from the recording of that run.
Result<Report> misses(const Project& recorded, const MissesOptions& options, Job& job);

/// "5 misses of 3 pipelines, 2 of them found in the recording."
std::string summary(std::span<const Miss> misses);
/// How it differs from what the bundle has, or that the bundle has nothing like it.
std::string nearestInBundle(const Miss& miss, const Archive& bundle);
/// The log's own words on it, if any: "Too Late, in BasePass".
std::string circumstances(const LoggedMiss& logged);

} // namespace psokiln::operations
