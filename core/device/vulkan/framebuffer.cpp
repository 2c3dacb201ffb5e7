#include "device/vulkan/framebuffer.h"

#include <psokiln/pso/pixel_formats.h>

#include <cmath>

namespace psokiln::gpu {
namespace {

using Aspect = vk::ImageAspectFlagBits;
using Layout = vk::ImageLayout;

constexpr auto oneSample = vk::SampleCountFlagBits::e1;

/// Tells colour from depth and stencil by an image's place in a framebuffer.
vk::ImageAspectFlags aspectsOf(std::size_t image)
{
    return image == 1 ? Aspect::eDepth | Aspect::eStencil : Aspect::eColor;
}

/// Every device has one of the two.
vk::Format depthFormatOf(const Device& device)
{
    const auto features = device.physical().getFormatProperties(vk::Format::eD24UnormS8Uint).optimalTilingFeatures;
    return features & vk::FormatFeatureFlagBits::eDepthStencilAttachment ? vk::Format::eD24UnormS8Uint
                                                                         : vk::Format::eD32SfloatS8Uint;
}

} // namespace

Framebuffer::Framebuffer(const Device& device, const Description& description)
    : m_device(device),
      m_description(description),
      m_colorFormat(description.isSrgb ? vk::Format::eR8G8B8A8Srgb : vk::Format::eR8G8B8A8Unorm),
      m_depthFormat(depthFormatOf(device)),
      m_readBack(device, vk::DeviceSize{4} * description.size.width * description.size.height,
                 vk::BufferUsageFlagBits::eTransferDst)
{
    addImage(m_colorFormat, description.samples);
    addImage(m_depthFormat, description.samples);
    if (description.samples != oneSample)
        addImage(m_colorFormat, oneSample);
}

void Framebuffer::addImage(vk::Format format, vk::SampleCountFlagBits samples)
{
    using Usage = vk::ImageUsageFlagBits;
    const bool isColor = format != m_depthFormat;
    const vk::ImageCreateInfo image(
        {}, vk::ImageType::e2D, format, vk::Extent3D(m_description.size, 1), 1, 1, samples, vk::ImageTiling::eOptimal,
        Usage::eTransferSrc | (isColor ? Usage::eColorAttachment : Usage::eDepthStencilAttachment));
    m_images.emplace_back(m_device, image, vk::ImageViewType::e2D, aspectsOf(m_images.size()));
}

void Framebuffer::describeIn(PipelineState& state) const
{
    const auto setFormat = [&](std::string_view path, vk::Format format) {
        state.set(pso::field(path), Value::of(pso::PixelFormat(Api::vulkan, std::uint32_t(format)).bits()));
    };
    setFormat("targets.rt0", m_colorFormat);
    setFormat("targets.depth", m_depthFormat);
    setFormat("targets.stencil", m_depthFormat);
    state.set(pso::field("samples.count"), Value::of(std::uint32_t(m_description.samples)));
}

void Framebuffer::changeLayouts(vk::CommandBuffer commands, Layout from, Layout to) const
{
    using Access = vk::AccessFlagBits;
    std::vector<vk::ImageMemoryBarrier> barriers;
    barriers.reserve(m_images.size());
    for (const Image& each : m_images)
        barriers.emplace_back(Access::eMemoryWrite, Access::eMemoryRead | Access::eMemoryWrite, from, to,
                              VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, *each.image,
                              vk::ImageSubresourceRange(aspectsOf(barriers.size()), 0, 1, 0, 1));
    constexpr auto everything = vk::PipelineStageFlagBits::eAllCommands;
    commands.pipelineBarrier(everything, everything, {}, {}, {}, barriers);
}

void Framebuffer::begin(vk::CommandBuffer commands, float clearDepth) const
{
    changeLayouts(commands, Layout::eUndefined, Layout::eGeneral);
    auto color =
        vk::RenderingAttachmentInfo(*m_images[0].view, Layout::eGeneral).setLoadOp(vk::AttachmentLoadOp::eClear);
    auto depth = color;
    depth.setImageView(*m_images[1].view).setClearValue(vk::ClearDepthStencilValue(clearDepth, 0));
    if (m_description.samples != oneSample)
        color.setResolveMode(vk::ResolveModeFlagBits::eAverage)
            .setResolveImageView(*m_images[2].view)
            .setResolveImageLayout(Layout::eGeneral);
    const vk::Rect2D area({}, m_description.size);
    commands.beginRendering({{}, area, 1, 0, color, &depth, &depth}, m_device.extensionFunctions());
    commands.setViewport(0, vk::Viewport(0, 0, float(area.extent.width), float(area.extent.height), 0, 1));
    commands.setScissor(0, area);
}

void Framebuffer::end(vk::CommandBuffer commands, Channel channel) const
{
    commands.endRendering(m_device.extensionFunctions());
    changeLayouts(commands, Layout::eGeneral, Layout::eTransferSrcOptimal);
    const Aspect aspect = channel == Channel::depth     ? Aspect::eDepth
                          : channel == Channel::stencil ? Aspect::eStencil
                                                        : Aspect::eColor;
    const Image& source = m_images[aspect != Aspect::eColor ? 1 : m_description.samples == oneSample ? 0 : 2];
    commands.copyImageToBuffer(
        *source.image, Layout::eTransferSrcOptimal, *m_readBack.buffer,
        vk::BufferImageCopy(0, 0, 0, {aspect, 0, 0, 1}, {}, vk::Extent3D(m_description.size, 1)));
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eTransfer, vk::PipelineStageFlagBits::eHost, {},
                             vk::MemoryBarrier(vk::AccessFlagBits::eTransferWrite, vk::AccessFlagBits::eHostRead), {},
                             {});
}

Picture Framebuffer::picture(Channel channel) const
{
    const auto grey = [](long level) {
        return Picture::Pixel{std::uint8_t(level), std::uint8_t(level), std::uint8_t(level), 255};
    };
    const auto* bytes = static_cast<const std::uint8_t*>(m_readBack.mapped);
    const auto* words = static_cast<const std::uint32_t*>(m_readBack.mapped);
    const vk::Extent2D size = m_description.size;
    Picture result{int(size.width), int(size.height),
                   std::vector<Picture::Pixel>(std::size_t{size.width} * size.height)};
    for (std::size_t i = 0; i < result.pixels.size(); ++i) {
        switch (channel) {
        case Channel::color: result.pixels[i] = {bytes[4 * i], bytes[4 * i + 1], bytes[4 * i + 2], 255}; break;
        case Channel::alpha: result.pixels[i] = grey(bytes[4 * i + 3]); break;
        case Channel::depth:
            result.pixels[i] = grey(std::lround(255 * (m_depthFormat == vk::Format::eD24UnormS8Uint
                                                           ? float(words[i] & 0xff'ffff) / 0xff'ffff
                                                           : std::bit_cast<float>(words[i]))));
            break;
        // Stencil values are mostly small, so each step is a visible one.
        case Channel::stencil: result.pixels[i] = grey(bytes[i] == 0 ? 0 : 255 - (bytes[i] - 1) % 4 * 48); break;
        }
    }
    return result;
}

} // namespace psokiln::gpu
