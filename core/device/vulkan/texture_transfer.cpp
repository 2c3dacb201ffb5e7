#include "device/vulkan/texture_transfer.h"

namespace psokiln::gpu {
namespace {

using Feature = vk::FormatFeatureFlagBits;
using Usage = vk::ImageUsageFlagBits;
constexpr auto generalLayout = vk::ImageLayout::eGeneral;
constexpr auto colorAspect = vk::ImageAspectFlagBits::eColor;

bool hasFeatures(const Device& device, const TexelFormat& format, vk::FormatFeatureFlags wanted)
{
    return (device.physical().getFormatProperties(vk::Format(format.linear)).optimalTilingFeatures & wanted) == wanted;
}

std::uint32_t levelsOnDevice(const Device& device, const Texture& texture)
{
    const bool canGenerate =
        texture.format.linear != VK_FORMAT_D16_UNORM && texture.format.blockSide == 1 &&
        hasFeatures(device, texture.format, Feature::eBlitDst | Feature::eSampledImageFilterLinear);
    return texture.levels == 1 && canGenerate
               ? std::bit_width(std::max({texture.size.x, texture.size.y, texture.size.z}))
               : texture.levels;
}

std::array<vk::Offset3D, 2> cornersOf(glm::ivec3 size)
{
    return {vk::Offset3D(), vk::Offset3D(size.x, size.y, size.z)};
}

/// Waits for all that has been written to the image. With the undefined layout, it makes a new image ready.
void barrier(vk::CommandBuffer commands, const Image& image, vk::ImageLayout from,
             vk::ImageAspectFlags aspect = colorAspect)
{
    constexpr auto everything = vk::PipelineStageFlagBits::eAllCommands;
    commands.pipelineBarrier(
        everything, everything, {}, {}, {},
        vk::ImageMemoryBarrier(vk::AccessFlagBits::eMemoryWrite,
                               vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite, from, generalLayout,
                               VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, *image.image,
                               {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}));
}

} // namespace

bool canSample(const Device& device, const TexelFormat& format)
{
    return hasFeatures(device, format, Feature::eSampledImage | Feature::eSampledImageFilterLinear | Feature::eBlitSrc);
}

Image uploadTexture(const Device& device, const Texture& texture, ShaderBinding::Shape shape, bool isArrayed)
{
    using View = vk::ImageViewType;
    constexpr std::array plainViews{View::e1D, View::e2D, View::e3D, View::eCube};
    constexpr std::array arrayViews{View::e1DArray, View::e2DArray, View::e3D, View::eCubeArray};
    const std::uint32_t levels = levelsOnDevice(device, texture);
    const vk::ImageAspectFlags aspect =
        texture.format.linear == VK_FORMAT_D16_UNORM ? vk::ImageAspectFlagBits::eDepth : colorAspect;
    const auto extentOf = [&](std::uint32_t level) {
        const glm::uvec3 size = texture.sizeOf(level);
        return vk::Extent3D(size.x, size.y, size.z);
    };
    Image image(device,
                {texture.isCube ? vk::ImageCreateFlagBits::eCubeCompatible : vk::ImageCreateFlags(),
                 texture.isCube ? vk::ImageType::e2D : static_cast<vk::ImageType>(shape),
                 vk::Format(texture.format.linear), extentOf(0), levels, texture.layers, vk::SampleCountFlagBits::e1,
                 vk::ImageTiling::eOptimal, Usage::eSampled | Usage::eTransferSrc | Usage::eTransferDst},
                (isArrayed ? arrayViews : plainViews)[static_cast<std::size_t>(shape)], aspect);

    // Each level starts at a multiple of 16, which suits every format.
    std::vector<vk::BufferImageCopy> copies;
    constexpr std::size_t alignment = 16;
    const HostBuffer staging(device, texture.texels.size() + alignment * texture.layers * texture.levels,
                             vk::BufferUsageFlagBits::eTransferSrc);
    for (std::size_t i = 0, from = 0, to = 0; i < std::size_t{texture.layers} * texture.levels; ++i) {
        const auto level = static_cast<std::uint32_t>(i % texture.levels);
        std::memcpy(static_cast<std::byte*>(staging.mapped) + to, &texture.texels[from], texture.bytesOf(level));
        copies.push_back(
            {to, 0, 0, {aspect, level, static_cast<std::uint32_t>(i / texture.levels), 1}, {}, extentOf(level)});
        from += texture.bytesOf(level);
        to += (texture.bytesOf(level) + alignment - 1) / alignment * alignment;
    }
    runCommands(device, [&](vk::CommandBuffer commands) {
        barrier(commands, image, vk::ImageLayout::eUndefined, aspect);
        commands.copyBufferToImage(*staging.buffer, *image.image, generalLayout, copies);
        for (std::uint32_t level = texture.levels; level < levels; ++level) {
            barrier(commands, image, generalLayout);
            commands.blitImage(*image.image, generalLayout, *image.image, generalLayout,
                               vk::ImageBlit({aspect, level - 1, 0, texture.layers},
                                             cornersOf(texture.sizeOf(level - 1)), {aspect, level, 0, texture.layers},
                                             cornersOf(texture.sizeOf(level))),
                               vk::Filter::eLinear);
        }
        barrier(commands, image, generalLayout, aspect);
    });
    return image;
}

Texture readBack(const Device& device, const Image& image, const Texture& plane, const TexelFormat& format,
                 glm::uvec2 size)
{
    std::uint32_t level = levelsOnDevice(device, plane) - 1;
    while (level > 0 && (plane.sizeOf(level).x < size.x || plane.sizeOf(level).y < size.y))
        --level;
    Texture result{format, {size, 1}};
    const vk::Extent3D extent(size.x, size.y, 1);
    const Image converted(device,
                          {{},
                           vk::ImageType::e2D,
                           vk::Format(format.linear),
                           extent,
                           1,
                           1,
                           vk::SampleCountFlagBits::e1,
                           vk::ImageTiling::eOptimal,
                           Usage::eSampled | Usage::eTransferSrc | Usage::eTransferDst},
                          vk::ImageViewType::e2D, colorAspect);
    const HostBuffer buffer(device, result.bytesOf(0), vk::BufferUsageFlagBits::eTransferDst);
    runCommands(device, [&](vk::CommandBuffer commands) {
        barrier(commands, converted, vk::ImageLayout::eUndefined);
        commands.blitImage(*image.image, generalLayout, *converted.image, generalLayout,
                           vk::ImageBlit({colorAspect, level, 0, 1}, cornersOf(plane.sizeOf(level)),
                                         {colorAspect, 0, 0, 1}, cornersOf(result.size)),
                           vk::Filter::eLinear);
        barrier(commands, converted, generalLayout);
        commands.copyImageToBuffer(*converted.image, generalLayout, *buffer.buffer,
                                   vk::BufferImageCopy(0, 0, 0, {colorAspect, 0, 0, 1}, {}, extent));
        commands.pipelineBarrier(vk::PipelineStageFlagBits::eTransfer, vk::PipelineStageFlagBits::eHost, {},
                                 vk::MemoryBarrier(vk::AccessFlagBits::eTransferWrite, vk::AccessFlagBits::eHostRead),
                                 {}, {});
    });
    const auto* first = static_cast<const std::uint8_t*>(buffer.mapped);
    result.texels.assign(first, first + result.bytesOf(0));
    return result;
}

} // namespace psokiln::gpu
