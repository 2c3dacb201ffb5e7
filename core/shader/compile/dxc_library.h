#pragma once

#include "shader/compile/compiler_messages.h"

namespace psokiln {

/// Loads Microsoft's compiler into this process, which should be psokiln-worker. Fails with Code::unavailable if it is
/// not installed.
Result<CompilerReply> callDxc(const CompilerRequest& request);

} // namespace psokiln
