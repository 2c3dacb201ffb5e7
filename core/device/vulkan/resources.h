#pragma once

#include "device/vulkan/device.h"

#include <functional>
#include <span>

namespace psokiln::gpu {

/// Memory that both the processor and the device see.
struct HostBuffer {
    HostBuffer(const Device& device, vk::DeviceSize size, vk::BufferUsageFlags usage);
    HostBuffer(const Device& device, std::span<const std::byte> content, vk::BufferUsageFlags usage);

    vk::UniqueDeviceMemory memory;
    vk::UniqueBuffer buffer;
    void* mapped;
};

/// An image, with a view of all of it.
struct Image {
    Image(const Device& device, const vk::ImageCreateInfo& description, vk::ImageViewType type,
          vk::ImageAspectFlags aspects);

    vk::UniqueDeviceMemory memory;
    vk::UniqueImage image;
    vk::UniqueImageView view;
};

using Recording = std::function<void(vk::CommandBuffer)>;

/// Records commands, runs them and waits until they are done.
void runCommands(const Device& device, const Recording& record);

} // namespace psokiln::gpu
