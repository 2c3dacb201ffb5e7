#pragma once

#include "model/archive.h"

namespace psokiln::test {

/// What became of the faults of one kind.
struct FaultTally {
    std::string kind;
    int trials = 0;
    int detected = 0;
    int named = 0;          ///< As one finding, with the right code and place.
    int restored = 0;       ///< To the very bytes, from the damaged file alone.
    int restoredByCopy = 0; ///< With every pipeline whole, given a good copy.
    int wrongRepairs = 0;   ///< A pipeline came out changed, or a loss went unreported.
    std::string firstMiss;
};

/// Damages a sound .psoa or .foz in every known way, `trials` times each, and judges diagnosis and repair.
std::vector<FaultTally> damageFile(const Blob& sound, int trials, std::uint32_t seed);
/// The same for the blobs that an engine passes, which are only diagnosed.
std::vector<FaultTally> damageBlobs(const Archive& archive, int trials, std::uint32_t seed);

/// As a text-mode checkout converts line endings.
Blob withCrLf(Bytes file);

} // namespace psokiln::test
