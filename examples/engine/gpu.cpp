#include "gpu.h"

#include <fstream>

Gpu::Gpu(vk::Extent2D size) : m_size(size)
{
    static constexpr float priority = 1;
    const vk::ApplicationInfo application("engine-example", 0, nullptr, 0, VK_API_VERSION_1_3);
    instance = vk::createInstanceUnique({{}, &application});
    physical = instance->enumeratePhysicalDevices().at(0);
    const auto families = physical.getQueueFamilyProperties();
    while (!(families.at(m_queue.queueFamilyIndex).queueFlags & vk::QueueFlagBits::eGraphics))
        ++m_queue.queueFamilyIndex;
    device = physical.createDeviceUnique(deviceInfo.setQueueCreateInfos(m_queue.setQueuePriorities(priority)));

    using Usage = vk::ImageUsageFlagBits;
    m_image = device->createImageUnique(vk::ImageCreateInfo({}, vk::ImageType::e2D, format, vk::Extent3D(size, 1), 1, 1)
                                            .setUsage(Usage::eColorAttachment | Usage::eTransferSrc));
    m_imageMemory = allocate(device->getImageMemoryRequirements(*m_image), {});
    device->bindImageMemory(*m_image, *m_imageMemory, 0);
    m_view = device->createImageViewUnique(
        {{}, *m_image, vk::ImageViewType::e2D, format, {}, {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1}});
}

vk::UniqueDeviceMemory Gpu::allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags properties) const
{
    const auto types = physical.getMemoryProperties().memoryTypes;
    std::uint32_t type = 0;
    while ((types.at(type).propertyFlags & properties) != properties || !(needs.memoryTypeBits >> type & 1))
        ++type;
    return device->allocateMemoryUnique({needs.size, type});
}

Gpu::Buffer Gpu::createBuffer(vk::DeviceSize size, vk::BufferUsageFlags usage) const
{
    using Memory = vk::MemoryPropertyFlagBits;
    Buffer buffer{.handle = device->createBufferUnique({{}, size, usage})};
    buffer.memory =
        allocate(device->getBufferMemoryRequirements(*buffer.handle), Memory::eHostVisible | Memory::eHostCoherent);
    device->bindBufferMemory(*buffer.handle, *buffer.memory, 0);
    buffer.mapped = device->mapMemory(*buffer.memory, 0, VK_WHOLE_SIZE);
    return buffer;
}

void Gpu::render(vk::RenderPass pass, const std::function<void(vk::CommandBuffer)>& draw, const char* picturePath) const
{
    const std::size_t pixels = std::size_t{m_size.width} * m_size.height;
    const Buffer readBack = createBuffer(4 * pixels, vk::BufferUsageFlagBits::eTransferDst);
    const auto framebuffer = device->createFramebufferUnique({{}, pass, *m_view, m_size.width, m_size.height, 1});
    const auto pool = device->createCommandPoolUnique({{}, m_queue.queueFamilyIndex});
    const vk::CommandBuffer commands =
        device->allocateCommandBuffers({*pool, vk::CommandBufferLevel::ePrimary, 1}).front();

    const vk::ClearValue black;
    commands.begin(vk::CommandBufferBeginInfo());
    commands.beginRenderPass({pass, *framebuffer, {{}, m_size}, black}, vk::SubpassContents::eInline);
    commands.setScissor(0, vk::Rect2D({}, m_size));
    draw(commands);
    commands.endRenderPass();
    commands.copyImageToBuffer(
        *m_image, vk::ImageLayout::eGeneral, *readBack.handle,
        vk::BufferImageCopy(0, 0, 0, {vk::ImageAspectFlagBits::eColor, 0, 0, 1}, {}, vk::Extent3D(m_size, 1)));
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eTransfer, vk::PipelineStageFlagBits::eHost, {},
                             vk::MemoryBarrier(vk::AccessFlagBits::eTransferWrite, vk::AccessFlagBits::eHostRead), {},
                             {});
    commands.end();
    device->getQueue(m_queue.queueFamilyIndex, 0).submit(vk::SubmitInfo({}, {}, commands));
    device->waitIdle();

    std::ofstream file(picturePath, std::ios::binary);
    file << "P6\n" << m_size.width << ' ' << m_size.height << "\n255\n";
    for (std::size_t i = 0; i < pixels; ++i)
        file.write(static_cast<const char*>(readBack.mapped) + 4 * i, 3);
    if (!file.flush())
        throw std::runtime_error("The picture cannot be written.");
}
