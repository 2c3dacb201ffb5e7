#pragma once

#include "shader/compile/compiler_messages.h"

namespace psokiln {

/// Runs shaderc in this process, which should be psokiln-worker.
Result<CompilerReply> callShaderc(const CompilerRequest& request);

} // namespace psokiln
