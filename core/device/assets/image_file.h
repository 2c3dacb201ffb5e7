#pragma once

#include "base/files.h"
#include "device/assets/texture.h"

namespace psokiln {

/// Adds the file to `read`.
Result<Texture> loadImage(const Path& path, FileVersions& read);
/// Tells the format from the bytes: PNG, JPEG, TGA, BMP, PSD, HDR, EXR, TIFF or DDS.
Result<Texture> decodeImage(Bytes bytes);

Result<Texture> decodeDds(Bytes bytes);
Result<Texture> decodeExr(Bytes bytes);
Result<Texture> decodeTiff(Bytes bytes);

} // namespace psokiln
