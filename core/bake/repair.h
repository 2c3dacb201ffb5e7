#pragma once

#include "bake/bake.h"

namespace psokiln {

/// A repair that is worked out but not yet written, so that it can be shown first.
struct RepairPlan {
    std::vector<std::string> steps;    ///< A sentence for each thing put right.
    std::vector<Finding> unrepaired;   ///< Damage that nothing could be proved about. What it hit is left out.
    std::vector<std::string> repaired; ///< Pipelines that were unusable and no longer are.
    std::vector<std::string> lost;
    std::vector<SharedBytes> pieces; ///< The new file, in the format of the damaged one.
    Path damaged;
    const Format* format = nullptr;
    FileVersions inputs;

    bool losesNothing() const { return lost.empty() && unrepaired.empty(); }
};

/// Fixes what checksums prove, takes what `donor` provably holds, and leaves out the rest. The donor is a
/// good copy, any other bake, or a recipe's archive.
Result<RepairPlan> planRepair(const SourceFile& damaged, const Archive* donor, Job& job);

/// Refuses the damaged file itself, and whatever a bake would refuse.
Result<> checkRepairOutput(const RepairPlan& plan, const Output& output, const Job& job);
Result<BakeResult> commitRepair(const RepairPlan& plan, const Output& output, Job& job);

} // namespace psokiln
