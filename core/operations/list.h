#pragma once

#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct ListOptions {
    std::string where;
    std::vector<std::string> columns; ///< If there are none, the archive's tags and measures are shown.
    std::string sort;                 ///< A column. A measure puts the greatest first.
    std::optional<std::vector<PipelineIndex>> pipelines; ///< Takes the place of the query's matches.
};

Result<Report> list(const Project& project, const ListOptions& options);

/// Every field of one pipeline.
Result<Report> show(const Project& project, const std::string& name);

} // namespace psokiln::operations
