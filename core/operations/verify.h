#pragma once

#include "analysis/sharing.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct VerifyOptions {
    std::optional<std::string> target; ///< The GPU that the archive should have been baked for.
    Path recipe;                       ///< If given, the archive should be up to date with it.
};

/// Checks every CRC and reference. One archive with no options is checked without keeping its pipelines in memory.
Result<Report> verify(const std::vector<Path>& files, const VerifyOptions& options, Job& job);

/// What the options find beyond the archive's own findings.
Result<std::vector<Finding>> checkExpectations(const Archive& archive, const VerifyOptions& options, Job& job);
/// The report of verify(), for an archive that has been read already.
Report integrityReport(const Archive& archive, const PipelineCounts& counts, std::vector<Finding> findings);

/// Finds state that a driver would refuse, or that is probably not meant.
Result<Report> lint(const Project& project, Job& job);
/// "2 errors, 1 warning".
std::string countBySeverity(std::span<const Finding> findings);

} // namespace psokiln::operations
