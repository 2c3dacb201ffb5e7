#pragma once

#include "runtime/vulkan/terms.h"

#include <nlohmann/json_fwd.hpp>

/// What a graphics pipeline takes from the libraries that it is linked from.
namespace psokiln::vulkan {

/// Which of the two name a render pass.
struct Passes {
    bool inLinked = false;
    bool inLibrary = false;
};
enum class PassOwner : std::uint8_t { linked, library };

/// `parts` are those that the linked pipeline has so far, and gain the library's. Gives whose pass counts.
PassOwner linkState(PipelineState& linked, std::uint32_t& parts, const PipelineState& library, Passes passes);

/// Libraries linked with independent sets each leave the other's sets empty.
void mergeLayout(nlohmann::json& merged, const nlohmann::json& part);

} // namespace psokiln::vulkan
