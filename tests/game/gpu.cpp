#include "gpu.h"

#include <iostream>

VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE

namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL countMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                            VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                            const VkDebugUtilsMessengerCallbackDataEXT* data, void* count)
{
    std::cerr << data->pMessage << '\n';
    ++*static_cast<int*>(count);
    return VK_FALSE;
}

} // namespace

Gpu::Gpu(bool setsStateAtDrawTime, bool linksLibraries, bool drawsLines)
{
    VULKAN_HPP_DEFAULT_DISPATCHER.init(m_library.getProcAddress<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr"));
    const vk::ApplicationInfo application("/builds/secret/Cards", 1, "Plain", 1, VK_API_VERSION_1_3);
    const char* const debugUtils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    m_instance = vk::createInstanceUnique({{}, &application, {}, debugUtils});
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*m_instance);
    using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
    auto messenger = vk::DebugUtilsMessengerCreateInfoEXT({}, Severity::eWarning | Severity::eError,
                                                          vk::DebugUtilsMessageTypeFlagBitsEXT::eValidation)
                         .setPUserData(&validationMessages);
    messenger.pfnUserCallback = reinterpret_cast<decltype(messenger.pfnUserCallback)>(countMessage); // Its type varies.
    m_messenger = m_instance->createDebugUtilsMessengerEXTUnique(messenger);
    m_physical = m_instance->enumeratePhysicalDevices().at(0);

    std::vector<const char*> extensions;
    vk::PhysicalDeviceFeatures2 features;
    features.features.fillModeNonSolid = drawsLines;
    vk::PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT linking(true);
    auto states = vk::PhysicalDeviceExtendedDynamicState3FeaturesEXT()
                      .setExtendedDynamicState3PolygonMode(true)
                      .setExtendedDynamicState3ColorBlendEnable(true)
                      .setExtendedDynamicState3ColorBlendEquation(true)
                      .setExtendedDynamicState3ColorWriteMask(true);
    if (setsStateAtDrawTime) {
        extensions = {VK_EXT_EXTENDED_DYNAMIC_STATE_3_EXTENSION_NAME};
        features.pNext = &states;
    } else if (linksLibraries) {
        extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME};
        features.pNext = &linking;
    }
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue({}, 0, 1, &priority);
    vk::DeviceCreateInfo info({}, queue, {}, extensions);
    device = m_physical.createDeviceUnique(features.pNext ? info.setPNext(&features)
                                                          : info.setPEnabledFeatures(&features.features));
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*device);

    const auto attachment = [](vk::Format format) {
        return vk::AttachmentDescription({}, format)
            .setLoadOp(vk::AttachmentLoadOp::eClear)
            .setStencilLoadOp(vk::AttachmentLoadOp::eDontCare)
            .setFinalLayout(vk::ImageLayout::eGeneral);
    };
    const std::array attachments{attachment(vk::Format::eR8G8B8A8Unorm), attachment(vk::Format::eD16Unorm)};
    const vk::AttachmentReference color(0, vk::ImageLayout::eGeneral);
    const vk::AttachmentReference depth(1, vk::ImageLayout::eGeneral);
    const auto subpass = vk::SubpassDescription().setColorAttachments(color).setPDepthStencilAttachment(&depth);
    pass = device->createRenderPassUnique({{}, attachments, subpass});
    using Usage = vk::ImageUsageFlagBits;
    addTarget(attachments[0].format, Usage::eColorAttachment | Usage::eTransferSrc, vk::ImageAspectFlagBits::eColor);
    addTarget(attachments[1].format, Usage::eDepthStencilAttachment, vk::ImageAspectFlagBits::eDepth);
    const std::array views{*m_views[0], *m_views[1]};
    m_framebuffer = device->createFramebufferUnique({{}, *pass, views, size.width, size.height, 1});
    m_pixels = device->createBufferUnique(
        {{}, sizeof(std::uint32_t) * size.width * size.height, vk::BufferUsageFlagBits::eTransferDst});
    device->bindBufferMemory(*m_pixels,
                             *m_memories.emplace_back(allocate(device->getBufferMemoryRequirements(*m_pixels))), 0);
    m_pool = device->createCommandPoolUnique({vk::CommandPoolCreateFlagBits::eResetCommandBuffer});
    m_primary = device->allocateCommandBuffers({*m_pool, vk::CommandBufferLevel::ePrimary, 1}).front();
    m_secondary = device->allocateCommandBuffers({*m_pool, vk::CommandBufferLevel::eSecondary, 1}).front();
}

/// The tests run on lavapipe, whose one kind of memory suits everything.
vk::UniqueDeviceMemory Gpu::allocate(const vk::MemoryRequirements& needs) const
{
    return device->allocateMemoryUnique({needs.size, 0});
}

void Gpu::addTarget(vk::Format format, vk::ImageUsageFlags usage, vk::ImageAspectFlags aspect)
{
    const vk::Image image = *m_images.emplace_back(device->createImageUnique(
        vk::ImageCreateInfo({}, vk::ImageType::e2D, format, vk::Extent3D(size, 1), 1, 1).setUsage(usage)));
    device->bindImageMemory(image, *m_memories.emplace_back(allocate(device->getImageMemoryRequirements(image))), 0);
    m_views.push_back(
        device->createImageViewUnique({{}, image, vk::ImageViewType::e2D, format, {}, {aspect, 0, 1, 0, 1}}));
}

void Gpu::record(const std::function<void(vk::CommandBuffer)>& draw) const
{
    const vk::CommandBufferInheritanceInfo inherited(*pass);
    m_secondary.begin({vk::CommandBufferUsageFlagBits::eRenderPassContinue, &inherited});
    draw(m_secondary);
    m_secondary.end();

    const std::array<vk::ClearValue, 2> clears{vk::ClearColorValue(), vk::ClearDepthStencilValue(1)};
    m_primary.begin(vk::CommandBufferBeginInfo());
    m_primary.beginDebugUtilsLabelEXT({"Opaque pass"});
    m_primary.beginRenderPass({*pass, *m_framebuffer, {{}, size}, clears},
                              vk::SubpassContents::eSecondaryCommandBuffers);
    m_primary.executeCommands(m_secondary);
    m_primary.endRenderPass();
    m_primary.endDebugUtilsLabelEXT();
    m_primary.pipelineBarrier(vk::PipelineStageFlagBits::eAllGraphics, vk::PipelineStageFlagBits::eTransfer, {},
                              vk::MemoryBarrier(vk::AccessFlagBits::eMemoryWrite, vk::AccessFlagBits::eTransferRead),
                              {}, {});
    m_primary.copyImageToBuffer(
        *m_images[0], vk::ImageLayout::eGeneral, *m_pixels,
        vk::BufferImageCopy(0, 0, 0, {vk::ImageAspectFlagBits::eColor, 0, 0, 1}, {}, vk::Extent3D(size, 1)));
    m_primary.end();
}

std::vector<std::uint32_t> Gpu::submit() const
{
    device->getQueue(0, 0).submit(vk::SubmitInfo({}, {}, m_primary));
    device->waitIdle();
    const auto* mapped = static_cast<const std::uint32_t*>(device->mapMemory(*m_memories.back(), 0, VK_WHOLE_SIZE));
    std::vector pixels(mapped, mapped + std::size_t{size.width} * size.height);
    device->unmapMemory(*m_memories.back());
    return pixels;
}
