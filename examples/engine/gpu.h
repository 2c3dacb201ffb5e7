#pragma once

#include <functional>
#include <vulkan/vulkan.hpp>

/// What any engine has: a device, buffers, and a picture to draw into. It knows nothing of PSO Kiln.
class Gpu {
public:
    static constexpr vk::Format format = vk::Format::eR8G8B8A8Unorm;

    struct Buffer {
        vk::UniqueDeviceMemory memory;
        vk::UniqueBuffer handle;
        void* mapped = nullptr;
    };

    explicit Gpu(vk::Extent2D size);

    Buffer createBuffer(vk::DeviceSize size, vk::BufferUsageFlags usage) const;
    /// Runs the pass with what `draw` records, and writes the result as a PPM picture.
    void render(vk::RenderPass pass, const std::function<void(vk::CommandBuffer)>& draw, const char* picturePath) const;

    vk::UniqueInstance instance;
    vk::PhysicalDevice physical;
    vk::DeviceCreateInfo deviceInfo;
    vk::UniqueDevice device;

private:
    vk::UniqueDeviceMemory allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags properties) const;

    vk::Extent2D m_size;
    vk::DeviceQueueCreateInfo m_queue;
    vk::UniqueDeviceMemory m_imageMemory;
    vk::UniqueImage m_image;
    vk::UniqueImageView m_view;
};
