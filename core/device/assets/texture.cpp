#include "device/assets/texture.h"

#include <psokiln/pso/checksum.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>
#include <map>
#include <numbers>

namespace psokiln {

glm::uvec3 Texture::sizeOf(std::uint32_t level) const
{
    return glm::max(size >> level, 1U);
}

std::uint64_t Texture::bytesOf(std::uint32_t level) const
{
    const glm::uvec2 blocks = (glm::uvec2(sizeOf(level)) + format.blockSide - 1U) / format.blockSide;
    return std::uint64_t{blocks.x} * blocks.y * sizeOf(level).z * format.blockBytes;
}

std::uint64_t Texture::bytesOfLayer() const
{
    std::uint64_t total = 0;
    for (std::uint32_t level = 0; level < levels; ++level)
        total += bytesOf(level);
    return total;
}

Texture Texture::firstPlane() const
{
    Texture plane{format, {size.x, size.y, 1}, {}, size.z == 1 ? levels : 1};
    plane.texels.assign(texels.data(), texels.data() + plane.bytesOfLayer());
    return plane;
}

Texture Texture::cropped(glm::uvec2 wanted) const
{
    Texture part{format, {wanted, 1}};
    for (std::size_t y = 0; y < wanted.y; ++y) {
        const Bytes row = Bytes(texels).subspan(y * size.x * format.blockBytes, wanted.x * format.blockBytes);
        part.texels.insert(part.texels.end(), row.begin(), row.end());
    }
    return part;
}

void Texture::turnUpsideDown()
{
    const auto row = [this](std::size_t y) { return texels.data() + y * size.x * format.blockBytes; };
    for (std::size_t y = 0; y < size.y / 2; ++y)
        std::swap_ranges(row(y), row(y + 1), row(size.y - 1 - y));
    levels = 1;
}

void Texture::decodeSrgb()
{
    if (format.srgb != VK_FORMAT_UNDEFINED)
        format.linear = format.srgb;
    if (format.linear != rgba16.linear)
        return;
    std::vector<std::uint16_t> decoded(1U << 16); // No format does this for 16 bits.
    for (std::uint32_t i = 0; i < decoded.size(); ++i)
        decoded[i] = glm::packUnorm1x16(glm::convertSRGBToLinear(glm::vec3(glm::unpackUnorm1x16(i))).x);
    for (std::size_t i = 0; i < texels.size(); i += 2) {
        if (i % rgba16.blockBytes < 6)
            std::memcpy(&texels[i], &decoded[texels[i] | texels[i + 1] << 8], 2);
    }
}

Result<Texture> blankTexture(const TexelFormat& format, std::int64_t width, std::int64_t height)
{
    if (std::min(width, height) < 1 || std::max(width, height) > largestTexture)
        return fail(Code::overLimit, "It is {} by {}. A texture may have from 1 to {} pixels on a side.", width, height,
                    largestTexture);
    Texture texture{format, {width, height, 1}};
    texture.texels.resize(texture.bytesOf(0));
    return texture;
}

Texture builtInTexture(const MaterialSetting& setting, glm::uvec2 size)
{
    using Texel = std::array<std::uint8_t, 4>;
    const std::map<std::string_view, Texel> plain{{"dim_checker", {150, 140, 128, 255}},
                                                  {"grey", {128, 128, 128, 255}},
                                                  {"black", {0, 0, 0, 255}},
                                                  {"flat_normal", {128, 128, 255, 255}}};
    Texel color = plain.contains(setting.source) ? plain.at(setting.source) : Texel{255, 255, 255, 255};
    for (std::size_t i = 0; i < (setting.numbers.size() == 1 ? 3 : 4) && setting.source.empty(); ++i)
        color[i] = static_cast<std::uint8_t>(std::lround(255 * std::clamp(setting.component(i), 0.0, 1.0)));

    const auto noiseAt = [](std::uint32_t x, std::uint32_t y, std::uint32_t channel) {
        return static_cast<std::uint8_t>(pso::contentIdOf(std::array{x % 256, y % 256, channel}));
    };
    constexpr std::uint32_t cells = 8;
    Texture texture{rgba8, {size, 1}};
    for (std::uint32_t i = 0; i < size.x * size.y; ++i) {
        const std::uint32_t x = i % size.x;
        const std::uint32_t y = i / size.x;
        Texel texel = color;
        if (setting.source.ends_with("checker") && (x * cells / size.x + y * cells / size.y) % 2 == 1)
            texel = setting.source == "checker" ? Texel{200, 200, 200, 255} : Texel{85, 92, 104, 255};
        if (setting.source == "noise") // Shadertoy's shaders get 3D noise from this offset between channels.
            texel = {noiseAt(x, y, 0), noiseAt(x - 37, y - 17, 0), noiseAt(x, y, 1), noiseAt(x - 37, y - 17, 1)};
        texture.texels.insert(texture.texels.end(), texel.begin(), texel.end());
    }
    return texture;
}

Texture cubeFromPanorama(const Texture& panorama)
{
    using std::numbers::pi_v;
    const glm::ivec2 size(panorama.size);
    const auto texelAt = [&](int x, int y) {
        const std::size_t index = std::size_t(std::clamp(y, 0, size.y - 1)) * size.x + (x + size.x) % size.x;
        glm::vec4 texel;
        std::memcpy(&texel, &panorama.texels[index * sizeof texel], sizeof texel);
        return texel;
    };
    const std::uint32_t side = std::max(panorama.size.x / 4, 1U);
    Texture cube{rgbaFloat, {side, side, 1}, {}, 1, 6, true};
    cube.texels.resize(6 * cube.bytesOf(0));
    for (std::uint32_t i = 0; i < 6 * side * side; ++i) {
        const float s = (float(i % side) + 0.5F) * 2 / float(side) - 1;
        const float t = (float(i / side % side) + 0.5F) * 2 / float(side) - 1;
        const glm::vec3 faces[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
        const glm::vec3 out = glm::normalize(faces[i / (side * side)]);
        const glm::vec2 at =
            glm::vec2(0.5F + std::atan2(out.x, -out.z) / (2 * pi_v<float>), std::acos(out.y) / pi_v<float>) *
                glm::vec2(size) -
            0.5F;
        const glm::ivec2 first(glm::floor(at));
        const glm::vec2 share = glm::fract(at);
        const auto alongRow = [&](int y) { return glm::mix(texelAt(first.x, y), texelAt(first.x + 1, y), share.x); };
        const glm::vec4 texel = glm::mix(alongRow(first.y), alongRow(first.y + 1), share.y);
        std::memcpy(&cube.texels[i * sizeof texel], &texel, sizeof texel);
    }
    return cube;
}

} // namespace psokiln
