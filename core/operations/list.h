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
/// A row for each field of every pipeline. The text of a row depends on no other, so that it suits a line-by-line diff.
Report showAll(const Project& project);

} // namespace psokiln::operations
