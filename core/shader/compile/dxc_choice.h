#pragma once

#include "base/job.h"
#include "base/path.h"

#include <QProcessEnvironment>

namespace psokiln {

/// Names DXC's library for the worker.
inline constexpr auto dxcVariable = "PSOKILN_DXC";

/// From now on DXC is loaded from this file. With an empty path, it is looked for in the usual places.
void chooseDxc(const Path& library);
/// The environment for a worker that compiles.
QProcessEnvironment compilerEnvironment();

/// Its version, or why it cannot be used. With an empty path, of the one that would be used now.
Result<std::string> probeDxc(const Path& library, const Job& job);

} // namespace psokiln
