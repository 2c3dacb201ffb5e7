#pragma once

#include "model/finding.h"

namespace psokiln {

Result<std::string> disassembleSpirv(Bytes spirv);

enum class Language : std::uint8_t { hlsl, glsl };
Result<std::string> decompileSpirv(Bytes spirv, Stage stage, std::string_view entry, Language language);

} // namespace psokiln
