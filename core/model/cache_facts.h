#pragma once

#include "model/vocabulary.h"

#include <psokiln/pso/driver_cache.h>

namespace psokiln {

/// What can be told about a cache of compiled pipelines. The pipelines themselves are in a driver's private form.
struct CacheFacts {
    enum class Kind : std::uint8_t { vulkan, godot, baked, vkd3dProton, dxvk };
    enum class Wholeness : std::uint8_t { proved, unknown, damaged };

    Kind kind = Kind::vulkan;
    Wholeness wholeness = Wholeness::unknown;
    std::optional<pso::Driver> driver; ///< None if it serves every GPU.
    std::string build;                 ///< The translation layer's build, or the version of its format.
    std::string settings;              ///< Those that change what is compiled, in its writer's own form.
    std::optional<std::uint64_t> pipelines;
    std::optional<std::uint64_t> shaders;
    std::uint64_t payloadBytes = 0;
};

struct NamedCache {
    std::string name;        ///< The name of its file.
    std::string description; ///< "Godot's Vulkan pipeline cache".
    CacheFacts facts;
};

} // namespace psokiln
