#pragma once

#include "model/archive.h"

namespace psokiln {

/// Checks each DXBC or DXIL container against its own digest, and marks those that fail with their users.
void checkContainerDigests(Archive& archive);

} // namespace psokiln
