#pragma once

#include "base/worker.h"

namespace psokiln {

/// The worker reads the choice from here, and so a user may set it too.
inline constexpr auto gpuVariable = "PSOKILN_GPU";

/// Lists the GPUs that can be used, best first.
Result<std::vector<std::string>> listGpus(Job& job);
/// For every later preview, replay and driver's cache. A part of a name will do. Empty: the best one.
void chooseGpu(std::string name);
std::string chosenGpu();
/// `environment`, for a worker that uses the chosen GPU.
QProcessEnvironment withChosenGpu(QProcessEnvironment environment);

} // namespace psokiln
