#pragma once

#include "analysis/sharing.h"
#include "recipe/project.h"
#include "report/report.h"

/// Each thing that a user can ask for is one function, which the window and the command line both call.
namespace psokiln::operations {

/// Counts pipelines and shared components, and describes drivers' caches.
Report info(const Project& project);
/// Every component, with its users and the bytes that sharing it saves.
Report sharing(const Project& project);

/// "153 pipelines, 1 damaged".
std::string describeHealth(const PipelineCounts& counts);
/// Adds the facts about each driver's cache in the archive, for people to read.
void describeCaches(Report& report, const Archive& archive);

Json countsJson(const PipelineCounts& counts);
Json totalsJson(const SharingTotals& totals);
Json unusedJson(std::span<const Unused> unused);

} // namespace psokiln::operations
