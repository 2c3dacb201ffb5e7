#include "base/lists.h"
#include "device/assets/asset_file.h"
#include "device/assets/image_file.h"

#include <QString>

// Only the container is read here. Its blocks go to the GPU as they are, and that decodes them as in a game.

namespace psokiln {
namespace {

struct DdsFormat {
    std::vector<std::uint32_t> dxgiNumbers;
    std::vector<std::string_view> fourCcs; ///< Direct3D 9's numbered formats are one character here.
    TexelFormat format;
};

const std::vector<DdsFormat>& ddsFormats()
{
    static const std::vector<DdsFormat> all{
        {{70, 71, 72}, {"DXT1"}, {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, 8, VK_FORMAT_BC1_RGBA_SRGB_BLOCK, 4}},
        {{73, 74, 75}, {"DXT2", "DXT3"}, {VK_FORMAT_BC2_UNORM_BLOCK, 16, VK_FORMAT_BC2_SRGB_BLOCK, 4}},
        {{76, 77, 78}, {"DXT4", "DXT5"}, {VK_FORMAT_BC3_UNORM_BLOCK, 16, VK_FORMAT_BC3_SRGB_BLOCK, 4}},
        {{79, 80}, {"ATI1", "BC4U"}, {VK_FORMAT_BC4_UNORM_BLOCK, 8, {}, 4}},
        {{81}, {"BC4S"}, {VK_FORMAT_BC4_SNORM_BLOCK, 8, {}, 4}},
        {{82, 83}, {"ATI2", "BC5U"}, {VK_FORMAT_BC5_UNORM_BLOCK, 16, {}, 4}},
        {{84}, {"BC5S"}, {VK_FORMAT_BC5_SNORM_BLOCK, 16, {}, 4}},
        {{94, 95}, {}, {VK_FORMAT_BC6H_UFLOAT_BLOCK, 16, {}, 4}},
        {{96}, {}, {VK_FORMAT_BC6H_SFLOAT_BLOCK, 16, {}, 4}},
        {{97, 98, 99}, {}, {VK_FORMAT_BC7_UNORM_BLOCK, 16, VK_FORMAT_BC7_SRGB_BLOCK, 4}},
        {{2}, {"t"}, rgbaFloat},
        {{10}, {"q"}, rgbaHalf},
        {{11}, {"$"}, rgba16},
        {{16}, {"s"}, {VK_FORMAT_R32G32_SFLOAT, 8}},
        {{24}, {}, {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 4}},
        {{26}, {}, {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 4}},
        {{27, 28, 29}, {}, rgba8},
        {{31}, {}, {VK_FORMAT_R8G8B8A8_SNORM, 4}},
        {{34}, {"p"}, {VK_FORMAT_R16G16_SFLOAT, 4}},
        {{35}, {}, {VK_FORMAT_R16G16_UNORM, 4}},
        {{41}, {"r"}, {VK_FORMAT_R32_SFLOAT, 4}},
        {{49}, {}, {VK_FORMAT_R8G8_UNORM, 2}},
        {{51}, {}, {VK_FORMAT_R8G8_SNORM, 2}},
        {{54}, {"o"}, {VK_FORMAT_R16_SFLOAT, 2}},
        {{56}, {}, {VK_FORMAT_R16_UNORM, 2}},
        {{61}, {}, {VK_FORMAT_R8_UNORM, 1}},
        {{67}, {}, {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4}},
        {{85}, {}, {VK_FORMAT_R5G6B5_UNORM_PACK16, 2}},
        {{87, 90, 91}, {}, {VK_FORMAT_B8G8R8A8_UNORM, 4, VK_FORMAT_B8G8R8A8_SRGB}},
    };
    return all;
}

struct DdsHeader {
    std::array<char, 4> magic;
    std::uint32_t size, flags, height, width, pitch, depth, levels;
    std::array<std::uint32_t, 12> unused;
    std::uint32_t formatFlags;
    std::array<char, 4> fourCc;
    std::uint32_t bitsPerTexel;
    std::array<std::uint32_t, 4> masks;
    std::uint32_t caps, shape;
    std::array<std::uint32_t, 3> moreUnused;

    static constexpr std::uint32_t hasAlpha = 0x3, hasFourCc = 0x4, isRgb = 0x40, isGrey = 0x2'0000;
    static constexpr std::uint32_t isCube = 0x200, hasAllFaces = 0xfc00, isVolume = 0x20'0000;
};
static_assert(sizeof(DdsHeader) == 128);

/// An older file says with a mask where each channel lies. Sixteen bits hold any of them.
Blob unpackedByMasks(Bytes packed, const DdsHeader& header)
{
    std::array masks = header.masks;
    if (header.formatFlags & DdsHeader::isGrey)
        masks[0] = masks[1] = masks[2] = masks[0] == 0xffff ? 0xffff : 0xff; // Some writers give a wrong mask.
    if (!(header.formatFlags & DdsHeader::hasAlpha))
        masks[3] = 0;
    Blob texels;
    pso::ByteWriter out(texels);
    for (std::size_t i = 0; i < packed.size(); i += header.bitsPerTexel / 8) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &packed[i], header.bitsPerTexel / 8);
        for (const std::uint32_t& mask : masks)
            out.u16(static_cast<std::uint16_t>(mask ? (bits & mask) * 0xffff / mask : &mask == &masks[3] ? 0xffff : 0));
    }
    return texels;
}

/// Gives it all but its size and texels. Where it gets no VkFormat, the header's masks describe the texels.
Result<Texture> readDdsFormat(DdsHeader& header, pso::ByteReader& in)
{
    Texture texture{.isCube = (header.shape & DdsHeader::isCube) != 0};
    if (texture.isCube && (header.shape & DdsHeader::hasAllFaces) != DdsHeader::hasAllFaces)
        return badAsset("It is a cube map that lacks some of its faces.");
    if (!(header.formatFlags & DdsHeader::hasFourCc)) {
        if (!(header.formatFlags & (DdsHeader::isRgb | DdsHeader::isGrey | DdsHeader::hasAlpha)) ||
            header.bitsPerTexel % 8 != 0 || header.bitsPerTexel == 0 || header.bitsPerTexel > 32)
            return badAsset("Its texels are neither RGB nor grey. Save it as RGBA or with block compression.");
        texture.format.blockBytes = header.bitsPerTexel / 8;
        return texture;
    }
    const std::string name(header.fourCc.begin(), std::ranges::find(header.fourCc, '\0'));
    const std::uint32_t number = name == "DX10" ? in.u32() : 0;
    if (name == "DX10") {
        constexpr std::uint32_t cubeFlag = 0x4;
        in.u32();
        texture.isCube = (in.u32() & cubeFlag) != 0;
        texture.layers = std::max(in.u32(), 1U);
        in.u32();
    }
    if (number == 88 || number == 92 || number == 93) { // Vulkan has no B8G8R8X8.
        header.masks = {0xff'0000, 0xff00, 0xff, 0};
        texture.format.blockBytes = (header.bitsPerTexel = 32) / 8;
        return texture;
    }
    const DdsFormat* known = findIf(ddsFormats(), [&](const DdsFormat& it) {
        return std::ranges::count(it.dxgiNumbers, number) + std::ranges::count(it.fourCcs, name) > 0;
    });
    if (!known)
        return badAsset("Its format, {}, is not one that can be read. Save it as RGBA or as BC1 to BC7.",
                        number ? fmt::format("DXGI_FORMAT {}", number) : QString::fromLatin1(name).toStdString());
    texture.format = known->format;
    return texture;
}

} // namespace

Result<Texture> decodeDds(Bytes bytes)
{
    constexpr std::uint32_t mostLayers = 256;
    DdsHeader header{};
    if (bytes.size() < sizeof header)
        return badAsset("The image is cut short.");
    std::memcpy(&header, bytes.data(), sizeof header);
    pso::ByteReader in(bytes, sizeof header);
    KILN_TRY(Texture texture, readDdsFormat(header, in));
    KILN_CHECK(blankTexture({}, header.width, header.height));
    texture.size = {header.width, header.height, header.shape & DdsHeader::isVolume ? std::max(header.depth, 1U) : 1};
    texture.levels = std::max(header.levels, 1U);
    if (texture.size.z > mostLayers || texture.layers > mostLayers / (texture.isCube ? 6 : 1))
        return badAsset("A texture may have at most {} layers or slices.", mostLayers);
    texture.layers *= texture.isCube ? 6 : 1;
    if (std::cmp_greater(texture.levels, std::bit_width(std::max({texture.size.x, texture.size.y, texture.size.z}))) ||
        (texture.isCube && header.width != header.height) || (texture.size.z > 1 && texture.layers > 1))
        return badAsset("Its header is damaged: its size, its shape and its count of mipmaps do not fit together.");

    const Bytes texels = in.take(texture.layers * texture.bytesOfLayer());
    if (!in.ok())
        return badAsset("The image is cut short.");
    if (texture.format.linear != VK_FORMAT_UNDEFINED) {
        texture.texels.assign(texels.begin(), texels.end());
        return texture;
    }
    texture.texels = unpackedByMasks(texels, header);
    texture.format = rgba16;
    return texture;
}

} // namespace psokiln
