#pragma once

#include <psokiln/runtime/vulkan/loader.h>

#include <vulkan/vulkan.hpp>

/// What an engine has already: a device, and a frame to draw into. The frame is a row of square panels.
class Offscreen {
public:
    explicit Offscreen(std::uint32_t panels);

    psokiln::vulkan::Device device() const;
    /// Gives the commands, ready for a draw into that panel.
    vk::CommandBuffer panel(std::uint32_t index) const;
    /// Runs them, and writes the frame as a PPM picture.
    void save(const char* path) const;

private:
    struct Target {
        vk::UniqueDeviceMemory memory;
        vk::UniqueImage image;
        vk::UniqueImageView view;
    };

    void createDevice();
    vk::UniqueDeviceMemory allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags properties) const;
    Target createTarget(vk::Format format, vk::ImageUsageFlags usage, vk::ImageAspectFlags aspect) const;

    vk::Extent2D m_size;
    vk::UniqueInstance m_instance;
    vk::PhysicalDevice m_physical;
    std::vector<const char*> m_extensions;
    vk::StructureChain<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan13Features,
                       vk::PhysicalDeviceExtendedDynamicState3FeaturesEXT>
        m_features;
    vk::DeviceQueueCreateInfo m_queue;
    vk::DeviceCreateInfo m_createdWith;
    vk::UniqueDevice m_device;
    vk::UniqueCommandPool m_pool;
    vk::CommandBuffer m_commands;
    Target m_color;
    Target m_depth;
};
