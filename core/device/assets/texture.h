#pragma once

#include "base/bytes.h"
#include "recipe/material.h"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vulkan/vulkan_core.h>

namespace psokiln {

struct TexelFormat {
    VkFormat linear = VK_FORMAT_UNDEFINED;
    std::uint32_t blockBytes = 0;
    VkFormat srgb = VK_FORMAT_UNDEFINED; ///< The same texels, decoded as they are sampled.
    std::uint32_t blockSide = 1;
};

inline constexpr TexelFormat rgba8{VK_FORMAT_R8G8B8A8_UNORM, 4, VK_FORMAT_R8G8B8A8_SRGB};
inline constexpr TexelFormat rgba16{VK_FORMAT_R16G16B16A16_UNORM, 8};
inline constexpr TexelFormat rgbaHalf{VK_FORMAT_R16G16B16A16_SFLOAT, 8};
inline constexpr TexelFormat rgbaFloat{VK_FORMAT_R32G32B32A32_SFLOAT, 16};

inline constexpr std::uint32_t largestTexture = 8192;

/// Texels at their own precision, as a GPU takes them.
struct Texture {
    TexelFormat format;
    glm::uvec3 size{1};
    Blob texels; ///< Layer by layer, each with all its levels, and rows from the top.
    std::uint32_t levels = 1;
    std::uint32_t layers = 1; ///< A cube has six.
    bool isCube = false;

    glm::uvec3 sizeOf(std::uint32_t level) const;
    std::uint64_t bytesOf(std::uint32_t level) const;
    std::uint64_t bytesOfLayer() const;
    bool isPlane() const { return layers == 1 && size.z == 1; }

    /// Its first layer, face or slice.
    Texture firstPlane() const;
    /// A part from the top left corner of its largest level. It must not be compressed.
    Texture cropped(glm::uvec2 wanted) const;
    /// It keeps only its largest level, and must not be compressed.
    void turnUpsideDown();
    /// Sampling it gives linear light from now on. Floating-point texels hold that already.
    void decodeSrgb();
};

/// A plane of zeros. Fails if a side is zero, or longer than largestTexture.
Result<Texture> blankTexture(const TexelFormat& format, std::int64_t width, std::int64_t height);

/// A built-in texture, or a plain colour, of this size.
Texture builtInTexture(const MaterialSetting& setting, glm::uvec2 size);

/// Both have rgbaFloat. The middle of the panorama comes to lie towards -Z, where the camera first looks.
Texture cubeFromPanorama(const Texture& panorama);

} // namespace psokiln
