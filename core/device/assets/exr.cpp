#include "base/wording.h"
#include "device/assets/asset_file.h"
#include "device/assets/image_file.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStdIO.h>

namespace psokiln {
namespace {

/// The channels to read as red, green, blue and alpha. A file with none of those colours is grey.
std::array<std::string, 4> channelsToRead(const Imf::ChannelList& channels)
{
    std::set<std::string> layers;
    channels.layers(layers);
    const auto* const first = channels.begin().name();
    for (const std::string& layer : {std::string(), layers.empty() ? "" : *layers.begin() + '.'}) {
        if (channels.findChannel(layer + 'R'))
            return {layer + 'R', layer + 'G', layer + 'B', layer + 'A'};
    }
    return {channels.findChannel("Y") ? "Y" : first, "G", "B", channels.findChannel("Y") ? "A" : "none"};
}

} // namespace

Result<Texture> decodeExr(Bytes bytes)
try {
    Imf::Header::setMaxImageSize(4 * largestTexture, 4 * largestTexture); // It allocates before we can look.
    Imf::Header::setMaxTileSize(largestTexture, largestTexture);
    Imf::StdISStream stream;
    stream.str(std::string(pso::asText(bytes)));
    Imf::InputFile file(stream, 0);
    const Imath::Box2i window = file.header().dataWindow();
    const Imf::ChannelList& channels = file.header().channels();
    if (channels.begin() == channels.end() || channels.findChannel("RY"))
        return badAsset("It has no red, green, blue or grey channel. Save it as RGB.");
    KILN_TRY(Texture texture, blankTexture(rgbaFloat, window.size().x + 1LL, window.size().y + 1LL));

    const auto names = channelsToRead(channels);
    const bool isGrey = !channels.findChannel(names[1]) && !channels.findChannel(names[2]);
    Imf::FrameBuffer target;
    for (std::size_t i = 0; i < names.size(); ++i)
        target.insert(names[i], Imf::Slice::Make(Imf::FLOAT, &texture.texels[i * sizeof(float)], window,
                                                 rgbaFloat.blockBytes, 0, 1, 1, i == 3 ? 1 : 0));
    file.setFrameBuffer(target);
    file.readPixels(window.min.y, window.max.y);
    for (std::size_t i = 0; isGrey && i < texture.texels.size(); i += rgbaFloat.blockBytes) {
        for (const std::size_t other : {sizeof(float), 2 * sizeof(float)})
            std::memcpy(&texture.texels[i + other], &texture.texels[i], sizeof(float));
    }
    return texture;
} catch (const std::exception& error) {
    return badAsset("It cannot be read as EXR: {}", asSentence(error.what()));
}

} // namespace psokiln
