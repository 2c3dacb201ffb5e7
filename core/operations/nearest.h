#pragma once

#include "compare/nearest.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct NearestOptions {
    std::string name;      ///< The capture's pipeline to look for. Empty means all of them.
    std::size_t count = 5; ///< How many of the closest to give for that one.
};

/// Says why pipelines of a capture are not in the archive that was shipped.
Result<Report> nearest(const Project& capture, const Project& shipped, const NearestOptions& options, Job& job);

/// "Of 12 pipelines: 9 covered, 2 derivable, 1 needs a compile."
std::string summary(const Coverage& coverage);

} // namespace psokiln::operations
