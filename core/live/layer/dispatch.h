#pragma once

#include <vulkan/vulkan_core.h>

/// The layer, as Vulkan's loader sees it.
namespace psokiln::live {

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getInstanceProcAddr(VkInstance instance, const char* name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice device, const char* name);

} // namespace psokiln::live
