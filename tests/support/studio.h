#pragma once

#include "device/preview.h"
#include "support/fixtures.h"
#include "support/pictures.h"

namespace psokiln::test {

/// Draws shaders that a test writes, straight on and over grey, in pictures of 128 by 128 pixels.
class Studio {
public:
    static constexpr Color backdrop{0.4, 0.4, 0.4};

    /// Makes a project of these files, as dropping them on the window does. Gives its recipe.
    Result<Path> open(const std::map<std::string, std::string>& files);
    /// A pipeline whose pixel shader returns this HLSL expression. It can use `position`, `normal`, `uv` and `uv1`.
    void openHlsl(std::string_view declarations, std::string_view color, std::string_view target = "R8G8B8A8_UNORM");

    /// Each setting is as on the command line. A file is named within `folder`. A validation message ends the test.
    Preview draw(const std::vector<std::pair<ParameterKind, std::string>>& settings = {}, float time = 0);

    Scratch folder;

private:
    Project m_project;
    PreviewDevice m_device{lavapipe()};
};

template <typename Number> void appendNumbers(Blob& bytes, std::initializer_list<Number> numbers)
{
    const auto* first = reinterpret_cast<const std::uint8_t*>(numbers.begin());
    bytes.insert(bytes.end(), first, first + numbers.size() * sizeof(Number));
}

/// A PNG of one row of pixels, or of several of this width.
Blob pngOf(const std::vector<Picture::Pixel>& pixels, int width = 0);
/// A square DDS file with a DXGI format or, for 0, with the masks of 5, 6 and 5 bits.
Blob ddsOf(std::uint32_t format, std::uint32_t side, std::uint32_t levels, bool isCube, const Blob& texels);

} // namespace psokiln::test
