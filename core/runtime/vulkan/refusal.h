#pragma once

#include <psokiln/pso/error.h>

#include <stdexcept>

namespace psokiln::vulkan {

/// Ends the loading or describing of a pipeline. The public calls turn it into a Result.
struct Refusal : std::runtime_error {
    Refusal(pso::ErrorCode errorCode, const std::string& message, std::optional<pso::Slot> atFault = {})
        : std::runtime_error(message), code(errorCode), slot(atFault)
    {
    }

    pso::ErrorCode code;
    std::optional<pso::Slot> slot;
};

template <typename Work> std::invoke_result_t<Work> catchingRefusals(const Work& work)
try {
    return work();
} catch (const Refusal& refusal) {
    return pso::fail(refusal.code, refusal.what(), refusal.slot);
}

/// Stands in every message on something that the library cannot create, whatever the device.
inline constexpr std::string_view lackedByLibrary = "which PSO Kiln does not support";

/// For what no device would help with. `what` is "VK_EXT_descriptor_heap", or "the dynamic state 12".
inline std::string beyondLibrary(std::string_view what)
{
    return std::string("It uses ").append(what).append(", ").append(lackedByLibrary).append(".");
}

} // namespace psokiln::vulkan
