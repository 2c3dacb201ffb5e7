#pragma once

#include "bake/repair.h"
#include "integrity/explain.h"
#include "lint/lint.h"
#include "query/column.h"

/// What `--json` prints. Programs depend on these members: add, never rename or remove.
namespace psokiln {
struct Preview;
}

namespace psokiln::json {

std::string info(const Archive& archive, const Sharing& sharing);
std::string list(const Archive& archive, std::span<const PipelineIndex> pipelines,
                 std::span<const Column> columns = {});
std::string show(const Archive& archive, const Pipeline& pipeline);
std::string findings(std::span<const Finding> findings, std::span<const SourceFile> files);
std::string diff(const Pipeline& from, const Pipeline& to, std::span<const FieldPair> differences);

/// `names` are the variants that were asked for, which come out as they are stored.
std::string bake(const BakeReport& report, std::span<const std::string> names = {});
std::string repair(const RepairPlan& plan);
std::string problems(const Archive& archive, std::span<const SharedProblem> problems);
std::string preview(const Preview& preview);
std::string extracted(std::span<const std::string> files);
std::string explanation(const Explanation& explanation);

} // namespace psokiln::json
