#pragma once

#include "bake/repair.h"
#include "integrity/explain.h"
#include "lint/lint.h"

namespace psokiln {
struct Preview;
}

/// The same reports for people. The window shows some of these too.
namespace psokiln::text {

/// "153 pipelines, 1 damaged".
std::string health(const PipelineCounts& counts);

std::string info(const Archive& archive, const Sharing& sharing);
std::string list(const Archive& archive, std::span<const PipelineIndex> pipelines);
std::string show(const Archive& archive, const Pipeline& pipeline);
std::string findings(std::span<const Finding> findings, std::span<const SourceFile> files = {});
std::string diff(const Pipeline& from, const Pipeline& to, std::span<const FieldPair> differences);
/// A line for each pipeline that does not compile, and for each variant whose code would differ.
std::string targetWarnings(const TargetReport& report);
/// A line for each copy that a bake made of what it replaced.
std::string keptFiles(const BakeReport& report);
std::string bake(const BakeReport& report, std::span<const std::string> names = {});
/// "2 errors, 1 warning".
std::string problemCounts(std::span<const SharedProblem> problems);
std::string problems(const Archive& archive, std::span<const SharedProblem> problems);
std::string preview(const Preview& preview);
/// With counts in place of names.
std::string bakeInBrief(const BakeReport& report);
std::string repair(const RepairPlan& plan);
std::string explanation(const Explanation& explanation);

/// "1,204 B, CRC 1f2e3d4c", or "nothing".
std::string slotRecord(const pso::SlotRecord& record);

/// Control characters in a file's names must not reach a terminal.
std::string printable(std::string text);

} // namespace psokiln::text
