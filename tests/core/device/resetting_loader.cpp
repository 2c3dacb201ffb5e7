// Takes the place of Vulkan's loader, and acts as Windows does with a shader that runs too long: the device is lost
// after any indexed draw. Only a pipeline's own shaders are drawn that way. Each reset adds a byte to $KILN_RESETS.
#define VK_NO_PROTOTYPES
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <string_view>
#include <vulkan/vulkan_core.h>

namespace {

bool& hasDrawn()
{
    static bool drawn = false;
    return drawn;
}

void draw(VkCommandBuffer, std::uint32_t, std::uint32_t, std::uint32_t, std::int32_t, std::uint32_t)
{
    hasDrawn() = true;
}

} // namespace

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                                   const char* name)
{
    static const auto real =
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(dlopen(KILN_REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr"));
    if (std::string_view(name) == "vkCmdDrawIndexed")
        return reinterpret_cast<PFN_vkVoidFunction>(draw);
    if (std::string_view(name) != "vkDeviceWaitIdle" || !instance)
        return real(instance, name);

    static const auto wait = reinterpret_cast<PFN_vkDeviceWaitIdle>(real(instance, name));
    return reinterpret_cast<PFN_vkVoidFunction>(+[](VkDevice device) {
        const VkResult result = wait(device);
        if (!hasDrawn())
            return result;
        hasDrawn() = false;
        std::ofstream(std::getenv("KILN_RESETS"), std::ios::app) << '!';
        return VK_ERROR_DEVICE_LOST;
    });
}
