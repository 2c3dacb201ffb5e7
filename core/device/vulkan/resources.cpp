#include "device/vulkan/resources.h"

namespace psokiln::gpu {

HostBuffer::HostBuffer(const Device& device, vk::DeviceSize size, vk::BufferUsageFlags usage)
    : buffer(device->createBufferUnique({{}, std::max<vk::DeviceSize>(size, 1), usage}))
{
    using enum vk::MemoryPropertyFlagBits;
    const bool isReadBack =
        bool(usage & vk::BufferUsageFlagBits::eTransferDst); // Uncached memory is very slow to read.
    memory = device.allocate(device->getBufferMemoryRequirements(*buffer), eHostVisible | eHostCoherent,
                             isReadBack ? eHostCached : vk::MemoryPropertyFlags());
    device->bindBufferMemory(*buffer, *memory, 0);
    mapped = device->mapMemory(*memory, 0, VK_WHOLE_SIZE);
}

HostBuffer::HostBuffer(const Device& device, std::span<const std::byte> content, vk::BufferUsageFlags usage)
    : HostBuffer(device, content.size(), usage)
{
    std::copy_n(content.data(), content.size(), static_cast<std::byte*>(mapped));
}

Image::Image(const Device& device, const vk::ImageCreateInfo& description, vk::ImageViewType type,
             vk::ImageAspectFlags aspects)
    : image(device->createImageUnique(description))
{
    memory = device.allocate(device->getImageMemoryRequirements(*image), {}, vk::MemoryPropertyFlagBits::eDeviceLocal);
    device->bindImageMemory(*image, *memory, 0);
    view = device->createImageViewUnique(
        {{}, *image, type, description.format, {}, {aspects, 0, description.mipLevels, 0, description.arrayLayers}});
}

void runCommands(const Device& device, const Recording& record)
{
    const vk::UniqueCommandPool pool = device->createCommandPoolUnique({{}, device.queueFamily()});
    const vk::CommandBuffer commands =
        device->allocateCommandBuffers({*pool, vk::CommandBufferLevel::ePrimary, 1}).front();
    commands.begin(vk::CommandBufferBeginInfo());
    record(commands);
    commands.end();
    device->getQueue(device.queueFamily(), 0).submit(vk::SubmitInfo({}, {}, commands));
    device->waitIdle();
}

} // namespace psokiln::gpu
