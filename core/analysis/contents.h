#pragma once

#include "model/archive.h"

/// What an archive's files hold beside its pipelines.
namespace psokiln {

/// One entry for each kind, shaders included, with the largest first.
std::vector<Unused> unusedIn(const Archive& archive);
/// "500 samplers (123.2 KiB) and 1 shader (1.0 KiB)".
std::string describe(std::span<const Unused> unused);

/// "game 1.2.0, on Unity 6.0.23".
std::string describe(const Application& application);
/// The shader's hash in capitals, as an engine logs it. Empty unless the component is a shader that is known only by
/// its hash.
std::string shaderHash(const Archive& archive, const Pipeline& user, ComponentIndex shader);

} // namespace psokiln
