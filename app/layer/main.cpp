#include "live/layer/dispatch.h"

#include <vulkan/vk_layer.h>

extern "C" VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = psokiln::live::getInstanceProcAddr;
    pVersionStruct->pfnGetDeviceProcAddr = psokiln::live::getDeviceProcAddr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
