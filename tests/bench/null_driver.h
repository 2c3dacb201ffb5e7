#pragma once

#include "base/path.h"

#include <atomic>
#include <vulkan/vulkan_core.h>

namespace psokiln::bench {

/// A device whose driver does nothing, under a layer or under none. So all the time that a call takes is the layer's.
class NullDevice {
public:
    /// `layer` is the path of its library, and may be empty.
    explicit NullDevice(const Path& layer);
    NullDevice(const NullDevice&) = delete;
    NullDevice& operator=(const NullDevice&) = delete;
    ~NullDevice();

    template <typename Function> Function find(const char* name) const
    {
        return reinterpret_cast<Function>(m_getDeviceProcAddr(handle, name));
    }

    VkDevice handle = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;

    /// What the driver last made, and what it was last given to bind on this thread.
    static inline std::atomic<VkPipeline> lastCreated;
    static inline thread_local VkPipeline lastBound;

private:
    VkInstance m_instance = VK_NULL_HANDLE;
    PFN_vkDestroyInstance m_destroyInstance = nullptr;
    PFN_vkGetDeviceProcAddr m_getDeviceProcAddr = nullptr;
};

} // namespace psokiln::bench

#define KILN_CALL(device, name) (device).find<PFN_vk##name>("vk" #name)
