#pragma once

#include "analysis/sharing.h"
#include "compare/archive_diff.h"
#include "compare/nearest.h"
#include "lint/lint.h"

/// What `--csv` prints: the main table of each report, under the names that its JSON uses.
namespace psokiln::csv {

std::string info(const Sharing& sharing);
std::string list(const Archive& archive, std::span<const PipelineIndex> pipelines);
std::string show(const Archive& archive, const Pipeline& pipeline);
std::string findings(std::span<const Finding> findings, std::span<const SourceFile> files);
std::string problems(const Archive& archive, std::span<const SharedProblem> problems);
std::string diff(const Pipeline& to, std::span<const FieldPair> differences);
std::string diff(const Archive& from, const Archive& to, const ArchiveDiff& diff);
std::string nearest(const Archive& shipped, std::span<const Neighbour> neighbours);
std::string coverage(const Archive& shipped, const Archive& capture, const Coverage& coverage);

} // namespace psokiln::csv
