#pragma once

#include "model/finding.h"

namespace psokiln {

std::vector<std::uint32_t> wordsOf(Bytes spirv);

/// Fails with the validator's first complaint.
Result<> validateSpirv(Bytes spirv);
Result<std::string> disassembleSpirv(Bytes spirv);

enum class Language : std::uint8_t { hlsl, glsl };
Result<std::string> decompileSpirv(Bytes spirv, Stage stage, std::string_view entry, Language language);

} // namespace psokiln
