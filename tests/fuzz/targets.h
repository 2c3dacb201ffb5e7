#pragma once

#include "model/vocabulary.h"

namespace psokiln::fuzz {

struct Target {
    std::string_view name;
    /// True if the input was accepted. Throws or crashes if it finds a fault.
    bool (*run)(Bytes input);
    std::vector<Blob> (*seeds)();
};

std::span<const Target> allTargets();

} // namespace psokiln::fuzz
