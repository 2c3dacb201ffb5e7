#include "device/assets/image_file.h"

#include "device/assets/asset_file.h"

#include <QDataStream>
#include <QIODevice>

#include <stb_image.h>

namespace psokiln {
namespace {

/// stb takes zeros for whatever a TGA, BMP or PSD file lacks at its end, so its reading is watched.
struct StbInput {
    Bytes rest;
    bool ranOut = false;

    static int read(void* self, char* into, int wanted)
    {
        constexpr int readAhead = 128; // It asks for so many whenever it needs one more.
        auto& input = *static_cast<StbInput*>(self);
        const auto count = static_cast<int>(std::min<std::size_t>(wanted, input.rest.size()));
        std::copy_n(input.rest.data(), count, into);
        input.ranOut = input.ranOut || count < (wanted == readAhead ? 1 : wanted);
        skip(self, count);
        return count;
    }

    static void skip(void* self, int count)
    {
        Bytes& left = static_cast<StbInput*>(self)->rest;
        left = left.subspan(std::min<std::size_t>(count, left.size()));
    }

    static int isAtEnd(void* self) { return static_cast<StbInput*>(self)->rest.empty(); }
};

Result<Texture> decodeWithStb(Bytes bytes)
{
    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!stbi_info_from_memory(bytes.data(), size, &width, &height, &channels))
        return badAsset("It is no PNG, JPEG, TGA, BMP, PSD, HDR, EXR, TIFF or DDS image, or its header is damaged.");
    if (const bool isTga = bytes[1] <= 1; isTga && size > 17 && bytes[17] & 0x10) // stb would mirror it.
        return badAsset("Its rows are stored from right to left, which PSO Kiln does not read. Export it as PNG.");
    const TexelFormat format = stbi_is_hdr_from_memory(bytes.data(), size)      ? rgbaFloat
                               : stbi_is_16_bit_from_memory(bytes.data(), size) ? rgba16
                                                                                : rgba8;
    KILN_TRY(Texture texture, blankTexture(format, width, std::abs(std::int64_t{height})));

    constexpr stbi_io_callbacks callbacks{StbInput::read, StbInput::skip, StbInput::isAtEnd};
    StbInput input{bytes};
    const auto load = [&](auto loader) -> void* { return loader(&callbacks, &input, &width, &height, &channels, 4); };
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        format.linear == rgba8.linear    ? load(stbi_load_from_callbacks)
        : format.linear == rgba16.linear ? load(stbi_load_16_from_callbacks)
                                         : load(stbi_loadf_from_callbacks),
        stbi_image_free);
    if (input.ranOut)
        return badAsset("The image is cut short.");
    if (!pixels || texture.size != glm::uvec3(width, height, 1))
        return badAsset("The image cannot be decoded ({}).", stbi_failure_reason());
    std::memcpy(texture.texels.data(), pixels.get(), texture.texels.size());
    return texture;
}

/// stb takes a fourth channel for the layers' transparency, and takes a white background out of the colours. That
/// spoils a file whose fourth is an alpha channel, so there the colours are decoded alone.
Result<Texture> decodePsd(Bytes bytes)
{
    QByteArray file = QByteArrayView(bytes).toByteArray();
    QDataStream in(file);
    const auto next = [&in]<typename Number>(Number number) {
        in >> number;
        return number;
    };
    in.skipRawData(12);
    const auto channels = next(quint16());
    const qint64 rows = next(quint32());
    in.skipRawData(4);
    const auto bits = next(quint16());
    if (constexpr quint16 rgbMode = 3; next(quint16()) != rgbMode || (bits != 8 && bits != 16))
        return badAsset("Only a PSD file in RGB mode with 8 or 16 bits can be read. Change Photoshop's Image > Mode, "
                        "or export it.");
    for (int section = 0; section < 2; ++section)
        in.skipRawData(next(qint32()));
    const qint64 layersSize = next(quint32());
    const qint64 pixelsStart = in.device()->pos() + layersSize;
    const bool hasTransparency = layersSize > 0 && next(quint32()) > 0 && next(qint16()) < 0;

    // The eight bytes after the start of this resource are its size and its version.
    if (const qsizetype info = file.left(pixelsStart - layersSize).indexOf(QByteArrayView("8BIM\x04\x21\0\0", 8));
        info >= 0 && file.mid(info + 16, 1) == QByteArray(1, '\0'))
        return badAsset("It holds only layers, and no merged picture. Save it with Maximize Compatibility on.");
    KILN_TRY(Texture texture, decodeWithStb(bytes));
    if (channels < 4 || hasTransparency)
        return texture;
    if (const bool hasRowSizes = file.mid(pixelsStart, 2).endsWith('\1'); hasRowSizes)
        file.remove(pixelsStart + 2 + 2 * rows * 3, 2 * rows * (channels - 3));
    file.replace(12, 2, QByteArrayView("\0\3", 2));
    KILN_TRY(const Texture colors, decodeWithStb(pso::asBytes({file.data(), std::size_t(file.size())})));
    for (std::size_t i = 0; i < texture.texels.size(); i += texture.format.blockBytes)
        std::memcpy(&texture.texels[i], &colors.texels[i], texture.format.blockBytes / 4 * 3);
    return texture;
}

} // namespace

Result<Texture> decodeImage(Bytes bytes)
{
    using namespace std::string_view_literals;
    constexpr std::pair<std::string_view, Result<Texture> (*)(Bytes)> decoders[] = {
        {"DDS ", decodeDds},     {"v/1\1", decodeExr},    {"8BPS", decodePsd},    {"II*\0"sv, decodeTiff},
        {"MM\0*"sv, decodeTiff}, {"II+\0"sv, decodeTiff}, {"MM\0+"sv, decodeTiff}};
    for (const auto& [start, decode] : decoders) {
        if (pso::asText(bytes).starts_with(start))
            return decode(bytes);
    }
    return decodeWithStb(bytes);
}

Result<Texture> loadImage(const Path& path, FileVersions& read)
{
    KILN_TRY(const SharedBytes file, readAsset(path, read));
    return inContext(decodeImage(file.view()), fileName(path));
}

} // namespace psokiln
