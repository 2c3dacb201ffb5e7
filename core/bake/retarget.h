#pragma once

#include "base/job.h"
#include "model/archive.h"

namespace psokiln {

struct TargetOptions {
    std::optional<std::string> name; ///< Unset: the archive's own.
    bool strip = false;              ///< Leave out the bytecode that machine code was compiled from.
    bool split = true;               ///< Bake a variant whose code would differ as a pipeline of its own.
    bool checksEdits = false;        ///< Compile variants and edited pipelines, even if the archive is for this target.
};

/// What a bake for a GPU has to say.
struct TargetReport {
    /// A variant that would compile to other code than it gets from its base.
    struct Divergence {
        std::string variant;
        std::vector<std::string> fields;
        std::vector<Stage> stages;

        std::string describe() const;
    };
    struct Failure {
        std::string pipeline;
        std::string reason;
    };

    std::string driver;
    std::vector<std::string> compiled; ///< The pipelines that no earlier bake had compiled.
    std::vector<Divergence> divergences;
    std::vector<Failure> failures; ///< These are left out, with their variants.
    std::string whyUnchecked;      ///< If variants could not be compiled aside.
    bool wasSplit = false;
};

/// Gives the archive's pipelines the instructions of a target. Those that have them already keep them.
Result<TargetReport> retarget(Archive& archive, const TargetOptions& options, Job& job);

} // namespace psokiln
