#pragma once

#include "device/picture.h"
#include "recipe/material.h"

namespace psokiln {

inline constexpr int largestTexture = 8192;

/// A PNG or a JPEG. Adds it to `read`.
Result<Picture> loadImage(const Path& path, FileVersions& read);

/// A built-in texture, or a plain colour, of this size.
Picture builtInImage(const MaterialSetting& setting, int width, int height);

} // namespace psokiln
