#pragma once

#include "runtime/vulkan/variant_states.h"

namespace psokiln::vulkan {

/// Gives the text that Loader::settings() returns.
std::string settingsOf(const Gpu& gpu, const VariantStates& states);

/// Of those baked for this driver and these features, the one with the most dynamic state that the engine has too.
/// An error says how the closest differs.
pso::Result<pso::DriverCache> chooseCache(std::span<const pso::DriverCache> caches, const pso::Driver& driver,
                                          std::string_view settings);

} // namespace psokiln::vulkan
