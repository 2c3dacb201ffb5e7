#pragma once

#include "base/job.h"
#include "model/archive.h"

#include <psokiln/pso/pipeline.h>

/// What a stage's metadata says about its machine code.
namespace psokiln {

struct MachineRequest;
struct MachineTarget;

/// The fields, as patterns for pso::field() with a stage's number.
inline constexpr std::array statisticPatterns{"stage.#.vgprs",         "stage.#.sgprs",      "stage.#.spilled_vgprs",
                                              "stage.#.spilled_sgprs", "stage.#.lds_bytes",  "stage.#.scratch_bytes",
                                              "stage.#.occupancy",     "stage.#.code_bytes", "stage.#.instructions"};

struct StageUse {
    PipelineIndex pipeline; ///< The first that has it.
    Stage stage;
};

/// Each distinct pair of a shader and its metadata.
std::vector<StageUse> distinctStages(const Archive& archive);

/// Each statistic is keyed by the pattern of its field.
using StageStatistics = std::map<std::string, std::uint32_t>;
/// Empty unless the archive is baked to machine code.
StageStatistics statisticsOf(const Archive& archive, const Pipeline& pipeline, Stage stage);

/// How many of the distinct stages run each number of waves at once. Empty for bytecode.
std::map<std::uint32_t, int> countByOccupancy(const Archive& archive);

/// The state that a pipeline had as bytecode, whatever it was baked for.
PipelineState stateAsBytecode(const Archive& archive, const Pipeline& pipeline);

/// Fails, with the reason, on a pipeline that cannot go to the machine compiler.
/// With bytecode, whatever the archive's target.
Result<pso::PipelineDescription> descriptionOf(const Archive& archive, const Pipeline& pipeline);
Result<MachineRequest> machineRequestFor(const Archive& archive, const Pipeline& pipeline);

tl::unexpected<Error> bytecodeWasStripped();

} // namespace psokiln
