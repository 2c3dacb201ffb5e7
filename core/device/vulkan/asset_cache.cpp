#include "device/vulkan/asset_cache.h"

#include "base/lists.h"
#include "device/assets/gltf.h"
#include "device/assets/image.h"

namespace psokiln::gpu {

namespace {

using Shape = ShaderBinding::Shape;

vk::UniqueSampler createSampler(const Device& device, vk::Filter filter, std::optional<vk::CompareOp> comparison = {})
{
    return device->createSamplerUnique(vk::SamplerCreateInfo({}, filter, filter,
                                                             filter == vk::Filter::eLinear
                                                                 ? vk::SamplerMipmapMode::eLinear
                                                                 : vk::SamplerMipmapMode::eNearest)
                                           .setCompareEnable(comparison.has_value())
                                           .setCompareOp(comparison.value_or(vk::CompareOp::eNever))
                                           .setMaxLod(VK_LOD_CLAMP_NONE));
}

vk::Format formatFor(const ShaderBinding& binding, const MaterialSetting& setting)
{
    using enum vk::Format;
    if (binding.isCompared)
        return eD16Unorm;
    if (binding.texels != NumberType::real)
        return binding.texels == NumberType::signedInteger ? eR8G8B8A8Sint : eR8G8B8A8Uint;
    return setting.option == srgbOption ? eR8G8B8A8Srgb : eR8G8B8A8Unorm;
}

/// Any shape is filled from one picture: a line with its top row, and a cube with a square of it on each face.
vk::ImageCreateInfo describeTexture(const Picture& picture, const ShaderBinding& binding, vk::Format format)
{
    constexpr int largestVolume = 256;
    const auto side = static_cast<std::uint32_t>(
        std::min({picture.width, picture.height, binding.shape == Shape::volume ? largestVolume : largestTexture}));
    vk::Extent3D size(picture.width, binding.shape == Shape::line ? 1 : picture.height, 1);
    if (binding.shape >= Shape::volume)
        size = vk::Extent3D(side, side, 1);
    const bool hasMipmaps = binding.texels == NumberType::real && !binding.isCompared;
    using Usage = vk::ImageUsageFlagBits;
    return {binding.shape == Shape::cube ? vk::ImageCreateFlagBits::eCubeCompatible : vk::ImageCreateFlags(),
            binding.shape == Shape::cube ? vk::ImageType::e2D : static_cast<vk::ImageType>(binding.shape),
            format,
            size,
            hasMipmaps ? static_cast<std::uint32_t>(std::bit_width(std::max(size.width, size.height))) : 1,
            binding.shape == Shape::cube ? 6U : 1U,
            vk::SampleCountFlagBits::e1,
            vk::ImageTiling::eOptimal,
            Usage::eSampled | Usage::eTransferSrc | Usage::eTransferDst};
}

Image uploadTexture(const Device& device, const Picture& picture, const ShaderBinding& binding, vk::Format format)
{
    using View = vk::ImageViewType;
    constexpr std::array plainViews{View::e1D, View::e2D, View::e3D, View::eCube};
    constexpr std::array arrayViews{View::e1DArray, View::e2DArray, View::e3D, View::eCubeArray};
    const vk::ImageCreateInfo description = describeTexture(picture, binding, format);
    const vk::ImageAspectFlags aspect =
        binding.isCompared ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor;
    Image texture(device, description,
                  (binding.isArrayed ? arrayViews : plainViews)[static_cast<std::size_t>(binding.shape)], aspect);
    const HostBuffer pixels(device, std::as_bytes(std::span(picture.pixels)), vk::BufferUsageFlagBits::eTransferSrc);

    runCommands(device, [&](vk::CommandBuffer commands) {
        using enum vk::ImageLayout;
        const auto transition = [&](vk::ImageLayout from, vk::ImageLayout to) {
            constexpr auto everything = vk::PipelineStageFlagBits::eAllCommands;
            commands.pipelineBarrier(
                everything, everything, {}, {}, {},
                vk::ImageMemoryBarrier(vk::AccessFlagBits::eMemoryWrite,
                                       vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite, from, to,
                                       VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, *texture.image,
                                       {aspect, 0, description.mipLevels, 0, description.arrayLayers}));
        };
        const auto cornersOf = [&](std::uint32_t level) {
            return std::array{vk::Offset3D(), vk::Offset3D(int(std::max(description.extent.width >> level, 1U)),
                                                           int(std::max(description.extent.height >> level, 1U)), 1)};
        };
        transition(eUndefined, eGeneral);
        for (std::uint32_t layer = 0; layer < description.arrayLayers; ++layer)
            commands.copyBufferToImage(
                *pixels.buffer, *texture.image, eGeneral,
                vk::BufferImageCopy(0, picture.width, 0, {aspect, 0, layer, 1}, {}, description.extent));
        for (std::uint32_t level = 1; level < description.mipLevels; ++level) {
            transition(eGeneral, eGeneral);
            commands.blitImage(*texture.image, eGeneral, *texture.image, eGeneral,
                               vk::ImageBlit({aspect, level - 1, 0, description.arrayLayers}, cornersOf(level - 1),
                                             {aspect, level, 0, description.arrayLayers}, cornersOf(level)),
                               vk::Filter::eLinear);
        }
        transition(eGeneral, eShaderReadOnlyOptimal);
    });
    return texture;
}

} // namespace

AssetCache::AssetCache(const Device& device)
    : m_device(device),
      m_smooth(createSampler(device, vk::Filter::eLinear)),
      m_nearest(createSampler(device, vk::Filter::eNearest)),
      m_comparing(createSampler(device, vk::Filter::eNearest, vk::CompareOp::eAlways)) // Nothing is in shadow.
{
}

void AssetCache::dropOutdated()
{
    constexpr std::uint64_t mostBytes = 1U << 30;
    constexpr std::size_t mostTextures = 256;
    const auto isOutdated = [](const auto& entry) {
        return !std::ranges::all_of(entry.second.files.all(), &FileVersion::isCurrent);
    };
    const bool isLarge = m_bytesHeld > mostBytes || m_textures.size() > mostTextures;
    std::erase_if(m_meshes, [&](const auto& it) { return isLarge || isOutdated(it); });
    std::erase_if(m_textures, [&](const auto& it) { return isLarge || isOutdated(it); });
    m_bytesHeld = isLarge ? 0 : m_bytesHeld;
}

std::vector<std::string> AssetCache::takeFiles()
{
    const std::set<std::string> files = std::exchange(m_files, {});
    return {files.begin(), files.end()};
}

template <typename T>
const Result<T>& AssetCache::find(std::map<std::string, Entry<T>>& entries, const std::string& key, const auto& load)
{
    const Entry<T>& entry = remembered(entries, key, [&] {
        FileVersions files;
        Result<T> asset = load(files);
        return Entry<T>{std::move(asset), std::move(files)};
    });
    for (const FileVersion& file : entry.files.all())
        m_files.insert(toUtf8(file.path));
    return entry.asset;
}

Result<const Mesh*> AssetCache::mesh(const MaterialSetting& setting, const Shot& shot)
{
    if (setting.source == "screen")
        return &(m_screen = screenMesh(Camera(shot.view, shot.conventions)));
    const auto load = [&](FileVersions& files) {
        Result<Mesh> loaded = setting.isFile() ? loadGltf(toPath(setting.source), files) : builtInMesh(setting.source);
        m_bytesHeld += loaded ? std::span(loaded->vertices).size_bytes() : 0;
        return loaded;
    };
    return find(m_meshes, setting.source, load).map([](const Mesh& it) { return &it; });
}

Result<vk::ImageView> AssetCache::texture(const MaterialSetting& setting, const ShaderBinding& binding,
                                          const View& view)
{
    // What is fetched by texel is mostly fetched at the pixel's own place.
    const int side = setting.source.ends_with("checker") ? 256 : 1;
    const bool fillsPicture = binding.isFetched && !setting.isFile();
    const int width = fillsPicture ? view.width : side;
    const int height = fillsPicture ? view.height : side;
    const vk::Format format = formatFor(binding, setting);
    const auto load = [&](FileVersions& files) -> Result<Texture> {
        constexpr int swatchSide = 48;
        KILN_TRY(const Picture picture,
                 setting.isFile() ? loadImage(toPath(setting.source), files) : builtInImage(setting, width, height));
        m_bytesHeld += std::span(picture.pixels).size_bytes();
        return Texture{uploadTexture(m_device, picture, binding, format), shrunk(picture, swatchSide)};
    };
    const std::string key =
        fmt::format("{} {} {} {}x{} {} {}", static_cast<int>(format), static_cast<int>(binding.shape),
                    binding.isArrayed, width, height, fmt::join(setting.numbers, ","), setting.source);
    return find(m_textures, key, load).map([&](const Texture& it) {
        if (!setting.source.empty() && !findIn(m_swatches, setting.source, &Swatch::source))
            m_swatches.push_back({setting.source, it.swatch});
        return *it.image.view;
    });
}

vk::Sampler AssetCache::sampler(const ShaderBinding& binding) const
{
    return binding.isCompared ? *m_comparing : binding.texels == NumberType::real ? *m_smooth : *m_nearest;
}

} // namespace psokiln::gpu
