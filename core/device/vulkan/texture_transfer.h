#pragma once

#include "device/assets/texture.h"
#include "device/vulkan/resources.h"
#include "shader/read/bindings.h"

namespace psokiln::gpu {

bool canSample(const Device& device, const TexelFormat& format);

/// A texture that has no mipmaps gets them, where its format allows. The image is left in the general layout.
Image uploadTexture(const Device& device, const Texture& texture, ShaderBinding::Shape shape, bool isArrayed);

/// The device scales and converts an `image` that was uploaded from `plane`, whatever its compression.
Texture readBack(const Device& device, const Image& image, const Texture& plane, const TexelFormat& format,
                 glm::uvec2 size);

} // namespace psokiln::gpu
