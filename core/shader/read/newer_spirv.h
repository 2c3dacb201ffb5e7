#pragma once

#include "base/result.h"
#include "shader/read/spirv_module.h"

/// SPIR-V grows faster than a distribution's SPIRV-Tools, which refuses a whole module for one word that it does not
/// know. Such a module is read from a copy without those words. The module itself is never changed.
namespace psokiln {

struct KnownSpirv {
    Words words;
    std::vector<std::string> leftOut; ///< "capability 5336".
    bool hasCode = true;              ///< Otherwise its entry points are empty, and only its declarations are left.
};

/// A copy that SPIRV-Tools can parse. Fails if the module is malformed.
Result<KnownSpirv> parsableSpirv(Bytes spirv);
/// A copy that it also finds valid.
Result<KnownSpirv> validSpirv(Bytes spirv);

/// Fails unless the module is valid as it is.
Result<> validateSpirv(Bytes spirv);

/// "uses capability 5336, which is newer than ...".
std::string describeNewer(std::span<const std::string> leftOut);

} // namespace psokiln
