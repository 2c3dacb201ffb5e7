#include "device/vulkan/texture_cache.h"

#include "base/lists.h"
#include "device/vulkan/texture_transfer.h"
#include "shader/compile/open_gl.h"

namespace psokiln::gpu {

namespace {

using Shape = ShaderBinding::Shape;

Shape shapeOf(const Texture& texture)
{
    return texture.isCube ? Shape::cube : texture.size.z > 1 ? Shape::volume : Shape::plane;
}

/// The format in which a binding that takes no real numbers reads the same bytes.
Result<VkFormat> wholeNumberFormat(const TexelFormat& format, const ShaderBinding& binding)
{
    const bool isSigned = binding.texels == NumberType::signedInteger;
    if (format.linear == rgba8.linear)
        return isSigned ? VK_FORMAT_R8G8B8A8_SINT : VK_FORMAT_R8G8B8A8_UINT;
    if (format.linear == rgba16.linear)
        return isSigned ? VK_FORMAT_R16G16B16A16_SINT : VK_FORMAT_R16G16B16A16_UINT;
    return fail(Code::invalidRequest, "{} takes whole numbers, which only an image with 8 or 16 bits a channel has.",
                binding.name);
}

/// Any shape can be filled from a plane: a line with its top row, and a cube with a square of it on each face.
Texture reshaped(const Texture& plane, Shape shape)
{
    constexpr std::uint32_t largestVolume = 256;
    const std::uint32_t side =
        std::min({plane.size.x, plane.size.y, shape == Shape::volume ? largestVolume : largestTexture});
    Texture result = plane.cropped(shape == Shape::line ? glm::uvec2(plane.size.x, 1) : glm::uvec2(side));
    result.isCube = shape == Shape::cube;
    for (const Blob face = result.texels; result.isCube && result.layers < 6; ++result.layers)
        result.texels.insert(result.texels.end(), face.begin(), face.end());
    return result;
}

Picture swatchOf(const Device& device, const Image& image, const Texture& plane, bool isSrgb)
{
    constexpr int side = 48;
    const Texture small = readBack(device, image, plane, {isSrgb ? rgba8.srgb : rgba8.linear, 4}, glm::uvec2(side));
    const auto* first = reinterpret_cast<const Picture::Pixel*>(small.texels.data());
    return {side, side, {first, first + std::ptrdiff_t{side} * side}};
}

} // namespace

void TextureCache::dropOutdated()
{
    std::erase_if(m_textures, [](const auto& it) { return it.second.source.expired(); });
}

Result<TextureCache::Uploaded> TextureCache::upload(const Texture& source, const ShaderBinding& binding,
                                                    bool isSrgb) const
{
    const bool isReal = binding.texels == NumberType::real;
    const auto inItsColorSpace = [&](Texture it) {
        if (isSrgb && isReal)
            it.decodeSrgb();
        return it;
    };
    const Texture plane = inItsColorSpace(source.firstPlane());
    if (!canSample(m_device, plane.format))
        return fail(Code::invalidRequest, "This GPU cannot sample its format, {}.",
                    vk::to_string(vk::Format(plane.format.linear)));
    Uploaded result{uploadTexture(m_device, plane, Shape::plane, false)};
    result.swatch = swatchOf(m_device, result.image, plane, isSrgb);
    const auto editable = [&] {
        return plane.format.blockSide > 1 ? readBack(m_device, result.image, plane, rgbaFloat, plane.size) : plane;
    };

    Texture texture;
    if (binding.shape == Shape::plane && open_gl::isShadertoyChannel(binding.name)) {
        texture = editable();
        texture.turnUpsideDown();
    } else if (binding.shape == Shape::plane && !binding.isArrayed && isReal && !binding.isCompared) {
        result.note = source.isPlane() ? "" : "has several faces, layers or slices, and only the first is used.";
        return result;
    } else if (binding.shape == shapeOf(source)) {
        texture = inItsColorSpace(source);
        texture.layers = binding.isArrayed ? texture.layers : texture.isCube ? 6 : 1;
    } else if (binding.shape == Shape::cube && plane.size.x == 2 * plane.size.y && isReal) {
        texture = cubeFromPanorama(
            readBack(m_device, result.image, plane, rgbaFloat, glm::min(glm::uvec2(plane.size), {4096, 2048})));
    } else {
        texture = binding.shape == Shape::plane ? plane : reshaped(editable(), binding.shape);
        if (binding.shape == Shape::cube)
            result.note =
                "is neither a cube map nor a panorama twice as wide as high, so each face shows a square of it.";
    }
    if (!isReal) {
        KILN_TRY(texture.format.linear, wholeNumberFormat(texture.format, binding));
    }
    if (binding.isCompared) // It is always white, which is also the farthest depth.
        texture.format = {VK_FORMAT_D16_UNORM, 2};
    result.image = uploadTexture(m_device, texture, binding.shape, binding.isArrayed);
    return result;
}

Result<const TextureCache::Uploaded*> TextureCache::texture(const AssetCache::SharedTexture& source,
                                                            const ShaderBinding& binding, bool isSrgb)
{
    const std::string key = fmt::format("{} {} {} {} {} {} {}", fmt::ptr(source.get()), static_cast<int>(binding.shape),
                                        binding.isArrayed, static_cast<int>(binding.texels), binding.isCompared,
                                        open_gl::isShadertoyChannel(binding.name), isSrgb);
    return remembered(m_textures, key, [&] { return Entry{source, upload(*source, binding, isSrgb)}; })
        .uploaded.map([](const Uploaded& it) { return &it; });
}

vk::Sampler TextureCache::sampler(const ShaderBinding& binding, const MaterialSetting& setting)
{
    const bool isSmooth = setting.option != pointOption && binding.texels == NumberType::real && !binding.isCompared;
    return *remembered(m_samplers, fmt::format("{} {} {}", setting.source, isSmooth, binding.isCompared), [&] {
        using enum vk::SamplerAddressMode;
        const auto modeAlong = [&](std::string_view repeatsOnlyHere) {
            return setting.source == "repeat" || setting.source == repeatsOnlyHere ? eRepeat
                   : setting.source == "mirror"                                    ? eMirroredRepeat
                   : setting.source == "border"                                    ? eClampToBorder
                                                                                   : eClampToEdge;
        };
        const vk::Filter filter = isSmooth ? vk::Filter::eLinear : vk::Filter::eNearest;
        return m_device->createSamplerUnique(
            vk::SamplerCreateInfo({}, filter, filter,
                                  isSmooth ? vk::SamplerMipmapMode::eLinear : vk::SamplerMipmapMode::eNearest,
                                  modeAlong("repeat_u"), modeAlong("repeat_v"), modeAlong("repeat"))
                .setCompareEnable(binding.isCompared)
                .setCompareOp(vk::CompareOp::eAlways) // Nothing is in shadow.
                .setMaxLod(VK_LOD_CLAMP_NONE));
    });
}

} // namespace psokiln::gpu
