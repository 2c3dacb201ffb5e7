#include "live/layer/dispatch.h"

#include <vulkan/vk_layer.h>

#ifdef _WIN32
#include <windows.h>
#endif

extern "C" VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct)
{
#ifdef _WIN32 // Vulkan's loader would unload it with each instance, even under a device's running thread.
    static HMODULE self = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<LPCWSTR>(&self), &self);
#endif
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = psokiln::live::getInstanceProcAddr;
    pVersionStruct->pfnGetDeviceProcAddr = psokiln::live::getDeviceProcAddr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
