#pragma once

#include "base/bytes.h"

#include <optional>

namespace psokiln {

/// As the code stands: the body of a loop counts once. A driver will merge some instructions and expand others.
struct InstructionCounts {
    std::uint32_t instructions = 0; ///< Without declarations, labels and debug information.
    std::uint32_t samples = 0;      ///< Those of them that sample, gather or fetch from a texture.
};

/// Nothing for what is not bytecode, and for DXIL where nothing can list it.
std::optional<InstructionCounts> countInstructions(Bytes bytecode);

} // namespace psokiln
