#pragma once

#include "device/replay.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct Replayed {
    Report report;
    Replay replay; ///< For a document, which keeps the times and the failures.
};

/// Creates each pipeline that the query selects on this GPU, and reports failures and compile times.
Result<Replayed> replay(const Project& project, std::string_view where, Job& job);

/// "Created 120 of 121 pipelines on …, with 80 compiles in 1.2 s."
std::string summary(const Replay& replay);

} // namespace psokiln::operations
