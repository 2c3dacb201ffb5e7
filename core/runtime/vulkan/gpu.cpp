#include "runtime/vulkan/gpu.h"

#include "runtime/vulkan/structure_table.h"

#include <fmt/format.h>

namespace psokiln::vulkan {
namespace {

template <typename Function> Function instanceFunction(const Device& device, const char* name)
{
    const PFN_vkVoidFunction found = device.getInstanceProcAddr(device.instance, name);
    if (!found)
        throw Refusal(pso::ErrorCode::unsupported, fmt::format("The instance has no {}.", name));
    return reinterpret_cast<Function>(found);
}

VkPhysicalDeviceProperties propertiesOfDevice(const Device& device)
{
    VkPhysicalDeviceProperties properties{};
    instanceFunction<PFN_vkGetPhysicalDeviceProperties>(device, "vkGetPhysicalDeviceProperties")(device.physical,
                                                                                                 &properties);
    return properties;
}

} // namespace

void check(VkResult result, std::string_view what)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        throw Refusal(pso::ErrorCode::driverFailed, fmt::format("The driver has no memory for {}.", what));
    if (result == VK_ERROR_UNKNOWN)
        throw Refusal(pso::ErrorCode::driverFailed, fmt::format("The driver refused {}, and gave no reason.", what));
    if (result != VK_SUCCESS)
        throw Refusal(pso::ErrorCode::driverFailed,
                      fmt::format("The driver refused {}, with VkResult {}.", what, static_cast<int>(result)));
}

PFN_vkVoidFunction EntryPoints::find(const std::string& name, std::uint32_t coreSince) const
{
    if (apiVersion >= coreSince)
        return getDeviceProcAddr(device, name.c_str());
    for (const char* suffix : {"KHR", "EXT"}) {
        if (const PFN_vkVoidFunction found = getDeviceProcAddr(device, (name + suffix).c_str()))
            return found;
    }
    return nullptr;
}

Gpu::Gpu(const Device& device, const Options& chosen)
    : vk{device.getDeviceProcAddr ? device.getDeviceProcAddr
                                  : instanceFunction<PFN_vkGetDeviceProcAddr>(device, "vkGetDeviceProcAddr"),
         device.handle,
         std::clamp(device.apiVersion, VK_API_VERSION_1_0,
                    std::max(propertiesOfDevice(device).apiVersion, VK_API_VERSION_1_0))},
      options(chosen),
      m_physical(device.physical),
      m_getFormatProperties(
          instanceFunction<PFN_vkGetPhysicalDeviceFormatProperties>(device, "vkGetPhysicalDeviceFormatProperties"))
{
    const VkPhysicalDeviceProperties properties = propertiesOfDevice(device);
    limits = properties.limits;
    if (device.allocator)
        m_allocator = *device.allocator;
    m_enabled = enabledIn(*device.createdWith, vk.apiVersion);

    driver = {properties.vendorID, properties.deviceID, std::to_array(properties.pipelineCacheUUID),
              properties.deviceName};
    if (vk.apiVersion >= VK_API_VERSION_1_2) {
        VkPhysicalDeviceDriverProperties named{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &named};
        instanceFunction<PFN_vkGetPhysicalDeviceProperties2>(device, "vkGetPhysicalDeviceProperties2")(m_physical,
                                                                                                       &all);
        driver.version = named.driverInfo;
    }
}

std::string_view Gpu::lacks(std::string_view names) const
{
    for (std::string_view name; !names.empty(); names.remove_prefix(std::min(name.size() + 1, names.size()))) {
        name = names.substr(0, names.find(' '));
        if (!m_enabled.contains(name))
            return name;
    }
    return {};
}

std::string Gpu::whyNoStructure(std::uint64_t type) const
{
    const Structure* known = structureOfType(type);
    if (!known)
        return beyondLibrary(nameOfUnknown(type));
    const std::string_view lacking = lacks(known->needs);
    return lacking.empty() ? "" : fmt::format("It needs {}, which the device has not enabled.", lacking);
}

VkFormatProperties Gpu::propertiesOf(VkFormat format) const
{
    VkFormatProperties properties{};
    m_getFormatProperties(m_physical, format, &properties);
    return properties;
}

} // namespace psokiln::vulkan
