#pragma once

#include <psokiln/pso/bytes.h>
#include <psokiln/pso/error.h>

#include <filesystem>

namespace psokiln::pso {

/// Writes through a temporary file, so that no reader meets half of it. An error calls the file `what`.
Result<> saveFile(const std::filesystem::path& path, std::span<const SharedBytes> pieces, std::string_view what);

} // namespace psokiln::pso
