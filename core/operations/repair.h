#pragma once

#include "operations/bake.h"

namespace psokiln::operations {

struct RepairOptions {
    Path donor;  ///< A good copy, another bake, or the recipe. Optional.
    Path output; ///< If it is known already, the proposal fails where writing to it would.
    bool keepsBackup = true;
};

/// Proposes a repaired copy. Its report has found something if anything would be lost.
Result<Proposal> repair(const SourceFile& damaged, const RepairOptions& options, Job& job);

} // namespace psokiln::operations
