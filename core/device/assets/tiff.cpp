#include "base/wording.h"
#include "device/assets/asset_file.h"
#include "device/assets/image_file.h"

#include <cstdarg>
#include <glm/gtc/packing.hpp>
#include <tiffio.h>

namespace psokiln {
namespace {

/// A TIFF file in memory, and the first thing that libtiff found wrong with it.
class TiffFile {
public:
    explicit TiffFile(Bytes bytes) : m_bytes(bytes)
    {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        m_tiff.reset(TIFFClientOpenExt(
            "TIFF", "rm", this, read, read, seek, [](thandle_t) { return 0; },
            [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->m_bytes.size(); }, nullptr, nullptr,
            options.get()));
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return m_tiff.get(); }
    tl::unexpected<Error> error() const
    {
        return badAsset("It cannot be read as TIFF: {}", asSentence(m_error.data()));
    }

    template <typename Number = std::uint16_t> Number field(ttag_t tag) const
    {
        Number number = 0;
        TIFFGetFieldDefaulted(get(), tag, &number);
        return number;
    }

private:
    static int noteError(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list values)
    {
        if (auto& text = static_cast<TiffFile*>(self)->m_error; text[0] == '\0')
            std::ignore = std::vsnprintf(text.data(), text.size(), format, values);
        return 1;
    }

    static tmsize_t read(thandle_t self, void* into, tmsize_t wanted)
    {
        auto& file = *static_cast<TiffFile*>(self);
        const Bytes rest = file.m_bytes.subspan(std::min<toff_t>(file.m_place, file.m_bytes.size()));
        const tmsize_t count = std::min<tmsize_t>(wanted, std::ssize(rest));
        std::copy_n(rest.data(), count, static_cast<std::uint8_t*>(into));
        file.m_place += count;
        return count;
    }

    static toff_t seek(thandle_t self, toff_t offset, int from)
    {
        auto& file = *static_cast<TiffFile*>(self);
        return file.m_place = offset + (from == SEEK_CUR ? file.m_place : from == SEEK_END ? file.m_bytes.size() : 0);
    }

    Bytes m_bytes;
    toff_t m_place = 0;
    std::array<char, 300> m_error{};
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff{nullptr, TIFFClose};
};

/// Null unless the samples can be copied as they are.
const TexelFormat* formatOfSamples(const TiffFile& file)
{
    const auto colors = file.field(TIFFTAG_PHOTOMETRIC);
    if ((colors != PHOTOMETRIC_RGB && colors != PHOTOMETRIC_MINISBLACK) ||
        file.field(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT)
        return nullptr;
    const auto bits = file.field(TIFFTAG_BITSPERSAMPLE);
    if (file.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP)
        return bits == 16 ? &rgbaHalf : bits == 32 ? &rgbaFloat : nullptr;
    return bits == 8 ? &rgba8 : bits == 16 ? &rgba16 : nullptr;
}

/// Strips are read as tiles that are as wide as the image.
Result<> copySamples(const TiffFile& file, Texture& texture)
{
    const bool isTiled = TIFFIsTiled(file.get());
    const glm::uvec2 size(texture.size);
    const glm::uvec2 tile = isTiled ? glm::uvec2(file.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                                 file.field<std::uint32_t>(TIFFTAG_TILELENGTH))
                                    : glm::min(size, {size.x, file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP)});
    const std::size_t samples = file.field(TIFFTAG_SAMPLESPERPIXEL);
    constexpr std::size_t mostSamples = 8;
    if (std::min(tile.x, tile.y) == 0 || std::max(tile.x, tile.y) > largestTexture || samples > mostSamples)
        return badAsset("A TIFF file may have at most {} channels, in tiles of at most {} pixels on a side.",
                        mostSamples, largestTexture);
    const bool isGrey = file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISBLACK;
    const bool isPlanar = file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::size_t width = texture.format.blockBytes / 4;
    const std::size_t step = width * (isPlanar ? 1 : samples);
    const glm::uvec2 tiles = (size + tile - 1U) / tile;
    Blob read(step * tile.x * tile.y);
    for (std::uint32_t i = 0; i < tiles.x * tiles.y * (isPlanar ? samples : 1); ++i) {
        if ((isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file.get(), i, read.data(), std::ssize(read)) < 0)
            return file.error();
        const glm::uvec2 corner = tile * glm::uvec2(i % tiles.x, i / tiles.x % tiles.y);
        const glm::uvec2 inside = glm::min(tile, size - corner);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const std::size_t sample = isGrey ? channel / 3 : channel;
            if (sample >= samples || (isPlanar && sample != i / (tiles.x * tiles.y)))
                continue;
            for (std::size_t y = 0; y < inside.y; ++y) {
                for (std::size_t x = 0; x < inside.x; ++x)
                    std::memcpy(&texture.texels[(((corner.y + y) * size.x + corner.x + x) * 4 + channel) * width],
                                &read[(y * tile.x + x) * step + (isPlanar ? 0 : sample * width)], width);
            }
        }
    }
    return {};
}

void makeOpaque(Texture& texture)
{
    const std::size_t width = texture.format.blockBytes / 4;
    const std::uint32_t one = texture.format.linear == rgbaFloat.linear  ? std::bit_cast<std::uint32_t>(1.0F)
                              : texture.format.linear == rgbaHalf.linear ? glm::packHalf1x16(1)
                                                                         : UINT32_MAX;
    for (std::size_t i = 3 * width; i < texture.texels.size(); i += 4 * width)
        std::memcpy(&texture.texels[i], &one, width);
}

/// Photoshop stores transparency so, and a shader expects the colours that a PNG would have.
template <typename Sample> void divideByAlpha(Texture& texture)
{
    constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
    std::array<Sample, 4> texel{};
    for (std::size_t i = 0; i < texture.texels.size(); i += sizeof texel) {
        std::memcpy(&texel, &texture.texels[i], sizeof texel);
        for (Sample& color : std::span(texel).first(texel[3] > 0 ? 3 : 0))
            color = static_cast<Sample>(std::min(full, (color * full + texel[3] / 2) / texel[3]));
        std::memcpy(&texture.texels[i], &texel, sizeof texel);
    }
}

bool hasPremultipliedAlpha(const TiffFile& file)
{
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    return TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) && count > 0 &&
           kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

} // namespace

Result<Texture> decodeTiff(Bytes bytes)
{
    const TiffFile file(bytes);
    if (!file.get())
        return file.error();
    if (file.field(TIFFTAG_ORIENTATION) > ORIENTATION_BOTLEFT || file.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT)
        return badAsset("It is stored on its side or holds signed whole numbers, which PSO Kiln does not read. Export "
                        "it as PNG or EXR.");
    const TexelFormat* own = formatOfSamples(file);
    KILN_TRY(Texture texture, blankTexture(own ? *own : rgba8, file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                           file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)));
    if (own) {
        makeOpaque(texture);
        KILN_CHECK(copySamples(file, texture));
    } else if (!TIFFReadRGBAImageOriented(file.get(), texture.size.x, texture.size.y,
                                          reinterpret_cast<std::uint32_t*>(texture.texels.data()), ORIENTATION_TOPLEFT,
                                          1)) {
        return file.error(); // That takes palettes, CMYK and the like, but gives only 8 bits, multiplied by alpha.
    }
    if (texture.format.linear == rgba8.linear && (!own || hasPremultipliedAlpha(file)))
        divideByAlpha<std::uint8_t>(texture);
    if (texture.format.linear == rgba16.linear && hasPremultipliedAlpha(file))
        divideByAlpha<std::uint16_t>(texture);
    return texture;
}

} // namespace psokiln
