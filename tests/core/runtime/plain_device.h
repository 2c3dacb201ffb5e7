#pragma once

#include "device/vulkan/device.h"

namespace psokiln::test {

/// A device as an engine makes one, with nothing on but what it asks for. It shares no choice with gpu::Device.
class PlainDevice {
public:
    explicit PlainDevice(std::uint32_t apiVersion, const void* features = nullptr) : m_apiVersion(apiVersion)
    {
        m_functions.init(gpu::systemEntryPoints());
        const auto application = vk::ApplicationInfo().setApiVersion(apiVersion);
        m_instance = vk::createInstanceUnique({{}, &application}, nullptr, m_functions);
        m_functions.init(*m_instance);
        m_physical = m_instance->enumeratePhysicalDevices(m_functions).at(0);
        m_info.setQueueCreateInfos(m_queue).setPNext(features);
        m_device = m_physical.createDeviceUnique(m_info, nullptr, m_functions);
    }

    vulkan::Loader createLoader(const vulkan::Options& options = {},
                                PFN_vkGetInstanceProcAddr entryPoints = gpu::systemEntryPoints(),
                                const VkAllocationCallbacks* allocator = nullptr) const
    {
        const VkDeviceCreateInfo& info = m_info;
        return gpu::require(vulkan::Loader::create(
            {entryPoints, *m_instance, m_apiVersion, m_physical, *m_device, &info, allocator}, options));
    }

private:
    std::uint32_t m_apiVersion;
    float m_priority = 1;
    vk::DeviceQueueCreateInfo m_queue{{}, 0, 1, &m_priority};
    vk::DeviceCreateInfo m_info;
    vk::DispatchLoaderDynamic m_functions;
    vk::UniqueHandle<vk::Instance, vk::DispatchLoaderDynamic> m_instance;
    vk::PhysicalDevice m_physical;
    vk::UniqueHandle<vk::Device, vk::DispatchLoaderDynamic> m_device;
};

} // namespace psokiln::test
