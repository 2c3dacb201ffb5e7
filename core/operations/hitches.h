#pragma once

#include "analysis/hitches.h"
#include "compare/nearest.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct HitchOptions {
    int framesPerSecond = usualFrameRate;
    std::optional<Project> shipped; ///< The archive that the game shipped with, to say what that lacked.
};

/// Lists a recording's hitches, each with the pipelines that were made or first bound in it.
Result<Report> hitches(const Project& project, const HitchOptions& options, Job& job);
/// The same, but a run without frames is no error.
Result<Report> describeRun(const Project& project, const HitchOptions& options, Job& job);

/// "1,200 frames in 20 s, with 2 hitches. 97 % met the target of 16.7 ms."
std::string describeFrames(const Timeline& timeline, std::size_t hitches, std::uint32_t target);
/// "Made in 12 ms, first bound".
std::string describeEvents(const FrameBlame::Suspect& suspect);
/// How many of the recording's pipelines the shipped archive lacks.
std::string describeCoverage(const Coverage& coverage);
/// "Shipped", "Missing; a variant of rock would cover it", or "Missing".
std::string describeShipping(const Neighbour& nearest, const std::function<std::string(PipelineIndex)>& nameOfShipped);

} // namespace psokiln::operations
