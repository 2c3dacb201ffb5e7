#include "device/assets/image.h"

#include "device/assets/gltf.h"

#include <cmath>
#include <stb_image.h>

namespace psokiln {

Result<Picture> loadImage(const Path& path, FileVersions& read)
{
    KILN_TRY(const SharedBytes file, readAsset(path, read));
    const auto refuse = [&](std::string_view why) { return fail(Code::invalidRequest, "{}: {}", fileName(path), why); };
    const std::string_view start = pso::asText(file.view());
    if (!start.starts_with("\x89PNG") && !start.starts_with("\xff\xd8"))
        return refuse("It is neither a PNG nor a JPEG image.");

    const auto size = static_cast<int>(file.size());
    Picture picture;
    int channels = 0;
    const bool hasHeader = stbi_info_from_memory(file.view().data(), size, &picture.width, &picture.height, &channels);
    if (!hasHeader || std::max(picture.width, picture.height) > largestTexture)
        return refuse(fmt::format("{}. A texture may have at most {} pixels on a side.",
                                  hasHeader ? fmt::format("It is {} by {}", picture.width, picture.height)
                                            : "Its header is damaged, or gives a huge size",
                                  largestTexture));
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(file.view().data(), size, &picture.width, &picture.height, &channels, 4),
        stbi_image_free);
    if (!pixels)
        return refuse("The image is damaged or cut short.");
    const auto* first = reinterpret_cast<const Picture::Pixel*>(pixels.get());
    picture.pixels.assign(first, first + static_cast<std::size_t>(picture.width) * picture.height);
    return picture;
}

Picture builtInImage(const MaterialSetting& setting, int width, int height)
{
    const std::map<std::string_view, Picture::Pixel> plain{{"dim_checker", {150, 140, 128, 255}},
                                                           {"grey", {128, 128, 128, 255}},
                                                           {"black", {0, 0, 0, 255}},
                                                           {"flat_normal", {128, 128, 255, 255}}};
    Picture::Pixel color =
        plain.contains(setting.source) ? plain.at(setting.source) : Picture::Pixel{255, 255, 255, 255};
    for (std::size_t i = 0; i < (setting.numbers.size() == 1 ? 3 : 4) && setting.source.empty(); ++i)
        color[i] = static_cast<std::uint8_t>(std::lround(255 * std::clamp(setting.component(i), 0.0, 1.0)));

    constexpr int cells = 8;
    Picture picture{width, height, std::vector(static_cast<std::size_t>(width) * height, color)};
    for (int i = 0; i < width * height && setting.source.ends_with("checker"); ++i) {
        if ((i % width * cells / width + i / width * cells / height) % 2 == 1)
            picture.pixels[static_cast<std::size_t>(i)] =
                setting.source == "checker" ? Picture::Pixel{200, 200, 200, 255} : Picture::Pixel{85, 92, 104, 255};
    }
    return picture;
}

} // namespace psokiln
