#pragma once

#include "base/path.h"

#include <cstdint>

namespace psokiln {

/// What a texture is for. Those from `normal` on hold data, which is never decoded from sRGB.
enum class TextureUse : std::uint8_t {
    unknown,
    color,
    emission,
    specular,
    detailColor,
    normal,
    packed, ///< Occlusion, roughness and metalness in one.
    height,
    metal,
    roughness,
    occlusion,
    mask,
    noise,
};

/// Goes by the name that a shader has for the texture.
TextureUse useOfSlot(const std::string& name);
/// Goes by the last word of the name, as in rock_ORM_2k.png. The words before it say what is pictured.
TextureUse useOfFile(const Path& file);

/// The value that changes least for such a texture: a built-in's name, or numbers.
const char* neutralTexture(TextureUse use);

constexpr bool holdsData(TextureUse use)
{
    return use >= TextureUse::normal;
}

} // namespace psokiln
