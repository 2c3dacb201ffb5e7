#pragma once

#include "base/output.h"

namespace psokiln {

enum class Export : std::uint8_t { other, shaderText };

/// Writes a report, a picture, a listing or a depfile. None of those may take the place of an archive, a recipe or
/// another kind of content.
Result<> exportFile(const Output& output, Bytes content, Job& job, Export kind = Export::other);
/// Refuses what exportFile() would, whatever the content.
Result<> checkExport(const Output& output, const Job& job, Export kind = Export::other);

} // namespace psokiln
