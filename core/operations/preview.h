#pragma once

#include "device/view.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct PreviewOptions {
    std::vector<PipelineIndex> pipelines; ///< Several make a contact sheet.
    View view;
    std::vector<std::pair<ParameterKind, std::string>> material; ///< NAME=VALUE, or a value that needs no name.
    Path output; ///< Where to write a PNG. The report's HTML has the picture too.
    bool keepsBackup = true;
};

/// Draws a pipeline with its own shaders, or a variant with its base and their difference.
Result<Report> preview(const Project& project, const PreviewOptions& options, Job& job);

} // namespace psokiln::operations
