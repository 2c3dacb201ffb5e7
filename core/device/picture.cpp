#include "device/picture.h"

#include <cmath>
#include <numeric>
#include <png.h>

namespace psokiln {

Picture differenceOf(const Picture& a, const Picture& b)
{
    Picture result = a;
    std::ranges::transform(
        a.pixels, b.pixels, result.pixels.begin(), [](const Picture::Pixel& p, const Picture::Pixel& q) {
            const int most = std::max({std::abs(p[0] - q[0]), std::abs(p[1] - q[1]), std::abs(p[2] - q[2])});
            const auto ramp = [most](int from) { return static_cast<std::uint8_t>(from + (255 - from) * most / 255); };
            const auto faint = static_cast<std::uint8_t>((p[0] + p[1] + p[2]) / 14);
            return most == 0 ? Picture::Pixel{faint, faint, faint, 255}
                             : Picture::Pixel{ramp(215), ramp(95), ramp(0), 255};
        });
    return result;
}

int percentDifferent(const Picture& a, const Picture& b)
{
    const std::size_t count = std::inner_product(a.pixels.begin(), a.pixels.end(), b.pixels.begin(), std::size_t{0},
                                                 std::plus(), std::not_equal_to());
    return static_cast<int>((100 * count + a.pixels.size() - 1) / a.pixels.size());
}

Picture upsideDown(const Picture& picture)
{
    Picture turned{picture.width, picture.height};
    for (int y = picture.height - 1; y >= 0; --y)
        std::copy_n(&picture.at(0, y), picture.width, std::back_inserter(turned.pixels));
    return turned;
}

Picture contactSheet(std::span<const Picture> pictures)
{
    constexpr int gap = 4;
    const int across = pictures[0].width + gap;
    const int down = pictures[0].height + gap;
    const int count = static_cast<int>(pictures.size());
    const int columns = std::clamp(static_cast<int>(std::ceil(std::sqrt(count))), std::min(count, 3), count);
    Picture sheet{columns * across - gap, (count + columns - 1) / columns * down - gap};
    sheet.pixels.assign(static_cast<std::size_t>(sheet.width) * sheet.height, {255, 255, 255, 255});
    for (int i = 0; i < count; ++i) {
        for (int y = 0; y < pictures[i].height; ++y)
            std::copy_n(
                &pictures[i].at(0, y), pictures[i].width,
                &sheet.pixels[static_cast<std::size_t>(i / columns * down + y) * sheet.width + i % columns * across]);
    }
    return sheet;
}

Result<Blob> encodePng(const Picture& picture)
{
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(picture.width),
                    .height = static_cast<png_uint_32>(picture.height),
                    .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    Blob bytes(size);
    if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr))
        return fail(Code::cannotWrite, image.message);
    bytes.resize(size);
    return bytes;
}

} // namespace psokiln
