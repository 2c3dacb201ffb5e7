#pragma once

#include "analysis/causes.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct CausesOptions {
    std::string where;
    /// Takes the place of the query's matches, and `where` then only describes them.
    std::optional<std::vector<PipelineIndex>> pipelines;
    Comparison comparison = Comparison::effect;
    std::vector<std::string> together; ///< Axes whose joint saving is wanted. If there are none, the top three.
    bool replays = false;              ///< Creates the pipelines on this GPU, to give the time that each cut saves.
};

/// Ranks what multiplies pipelines by what cutting it would save. HTML has the same for each shader or material.
Result<Report> causes(Project project, const CausesOptions& options, Job& job);

} // namespace psokiln::operations
