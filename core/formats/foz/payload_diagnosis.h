#pragma once

#include "formats/foz/scanner.h"

namespace psokiln::foz {

/// One file's records whose payloads do not fit their frames, by their positions in the scan.
struct Suspects {
    std::size_t firstRecord = 0;                           ///< The file's first, suspect or not.
    std::vector<std::pair<std::size_t, Name>> misplaced{}; ///< With the name that the frame gives.
    std::vector<std::size_t> mismatched{};
};

/// Logs what happened to each. That needs the whole file's records, since a payload may be another's.
void diagnosePayloads(Bytes file, const Suspects& suspects, Scan& scan, DamageLog& log);

} // namespace psokiln::foz
