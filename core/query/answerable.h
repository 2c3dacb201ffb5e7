#pragma once

#include "model/archive.h"

namespace psokiln {

/// Fails if the archive cannot tell the value of a query word or a column for any pipeline, as with registers where it
/// has no machine code. An empty answer would read as an all-clear.
Result<> requireAnswerable(const Archive& archive, std::string_view path);

} // namespace psokiln
