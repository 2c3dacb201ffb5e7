#pragma once

#include "base/files.h"

namespace psokiln {

struct Picture {
    using Pixel = std::array<std::uint8_t, 4>; ///< Red, green, blue and alpha, which is 255 in a preview.

    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels; ///< Row by row, from the top.

    const Pixel& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

/// Dark where two pictures of one size agree, and from orange to white the more they differ.
Picture differenceOf(const Picture& a, const Picture& b);
/// The percentage of pixels that differ, rounded up.
int percentDifferent(const Picture& a, const Picture& b);
Picture upsideDown(const Picture& picture);

/// Pictures of one size, left to right and then downwards.
Picture contactSheet(std::span<const Picture> pictures);
Result<Blob> encodePng(const Picture& picture);

} // namespace psokiln
