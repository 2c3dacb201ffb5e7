#include "pso/text.h"

#include <psokiln/pso/api.h>
#include <psokiln/pso/pixel_formats.h>

#include <algorithm>
#include <map>

namespace psokiln::pso {
namespace {

/// Formats with consecutive numbers. Compressed and video formats are left out: no pipeline can name them.
struct Run {
    std::uint32_t first;
    std::string_view names;
};

constexpr Run dxgiFormats[] = {
    {0, "UNKNOWN R32G32B32A32_TYPELESS R32G32B32A32_FLOAT R32G32B32A32_UINT R32G32B32A32_SINT R32G32B32_TYPELESS "
        "R32G32B32_FLOAT R32G32B32_UINT R32G32B32_SINT R16G16B16A16_TYPELESS R16G16B16A16_FLOAT R16G16B16A16_UNORM "
        "R16G16B16A16_UINT R16G16B16A16_SNORM R16G16B16A16_SINT R32G32_TYPELESS R32G32_FLOAT R32G32_UINT R32G32_SINT "
        "R32G8X24_TYPELESS D32_FLOAT_S8X24_UINT R32_FLOAT_X8X24_TYPELESS X32_TYPELESS_G8X24_UINT R10G10B10A2_TYPELESS "
        "R10G10B10A2_UNORM R10G10B10A2_UINT R11G11B10_FLOAT R8G8B8A8_TYPELESS R8G8B8A8_UNORM R8G8B8A8_UNORM_SRGB "
        "R8G8B8A8_UINT R8G8B8A8_SNORM R8G8B8A8_SINT R16G16_TYPELESS R16G16_FLOAT R16G16_UNORM R16G16_UINT "
        "R16G16_SNORM R16G16_SINT R32_TYPELESS D32_FLOAT R32_FLOAT R32_UINT R32_SINT R24G8_TYPELESS D24_UNORM_S8_UINT "
        "R24_UNORM_X8_TYPELESS X24_TYPELESS_G8_UINT R8G8_TYPELESS R8G8_UNORM R8G8_UINT R8G8_SNORM R8G8_SINT "
        "R16_TYPELESS R16_FLOAT D16_UNORM R16_UNORM R16_UINT R16_SNORM R16_SINT R8_TYPELESS R8_UNORM R8_UINT R8_SNORM "
        "R8_SINT A8_UNORM R1_UNORM R9G9B9E5_SHAREDEXP R8G8_B8G8_UNORM G8R8_G8B8_UNORM"},
    {85, "B5G6R5_UNORM B5G5R5A1_UNORM B8G8R8A8_UNORM B8G8R8X8_UNORM R10G10B10_XR_BIAS_A2_UNORM B8G8R8A8_TYPELESS "
         "B8G8R8A8_UNORM_SRGB B8G8R8X8_TYPELESS B8G8R8X8_UNORM_SRGB"},
    {115, "B4G4R4A4_UNORM"},
};

constexpr Run vulkanFormats[] = {
    {0, "UNDEFINED R4G4_UNORM_PACK8 R4G4B4A4_UNORM_PACK16 B4G4R4A4_UNORM_PACK16 R5G6B5_UNORM_PACK16 "
        "B5G6R5_UNORM_PACK16 R5G5B5A1_UNORM_PACK16 B5G5R5A1_UNORM_PACK16 A1R5G5B5_UNORM_PACK16 R8_UNORM R8_SNORM "
        "R8_USCALED R8_SSCALED R8_UINT R8_SINT R8_SRGB R8G8_UNORM R8G8_SNORM R8G8_USCALED R8G8_SSCALED R8G8_UINT "
        "R8G8_SINT R8G8_SRGB R8G8B8_UNORM R8G8B8_SNORM R8G8B8_USCALED R8G8B8_SSCALED R8G8B8_UINT R8G8B8_SINT "
        "R8G8B8_SRGB B8G8R8_UNORM B8G8R8_SNORM B8G8R8_USCALED B8G8R8_SSCALED B8G8R8_UINT B8G8R8_SINT B8G8R8_SRGB "
        "R8G8B8A8_UNORM R8G8B8A8_SNORM R8G8B8A8_USCALED R8G8B8A8_SSCALED R8G8B8A8_UINT R8G8B8A8_SINT R8G8B8A8_SRGB "
        "B8G8R8A8_UNORM B8G8R8A8_SNORM B8G8R8A8_USCALED B8G8R8A8_SSCALED B8G8R8A8_UINT B8G8R8A8_SINT B8G8R8A8_SRGB "
        "A8B8G8R8_UNORM_PACK32 A8B8G8R8_SNORM_PACK32 A8B8G8R8_USCALED_PACK32 A8B8G8R8_SSCALED_PACK32 "
        "A8B8G8R8_UINT_PACK32 A8B8G8R8_SINT_PACK32 A8B8G8R8_SRGB_PACK32 A2R10G10B10_UNORM_PACK32 "
        "A2R10G10B10_SNORM_PACK32 A2R10G10B10_USCALED_PACK32 A2R10G10B10_SSCALED_PACK32 A2R10G10B10_UINT_PACK32 "
        "A2R10G10B10_SINT_PACK32 A2B10G10R10_UNORM_PACK32 A2B10G10R10_SNORM_PACK32 A2B10G10R10_USCALED_PACK32 "
        "A2B10G10R10_SSCALED_PACK32 A2B10G10R10_UINT_PACK32 A2B10G10R10_SINT_PACK32 R16_UNORM R16_SNORM R16_USCALED "
        "R16_SSCALED R16_UINT R16_SINT R16_SFLOAT R16G16_UNORM R16G16_SNORM R16G16_USCALED R16G16_SSCALED R16G16_UINT "
        "R16G16_SINT R16G16_SFLOAT R16G16B16_UNORM R16G16B16_SNORM R16G16B16_USCALED R16G16B16_SSCALED R16G16B16_UINT "
        "R16G16B16_SINT R16G16B16_SFLOAT R16G16B16A16_UNORM R16G16B16A16_SNORM R16G16B16A16_USCALED "
        "R16G16B16A16_SSCALED R16G16B16A16_UINT R16G16B16A16_SINT R16G16B16A16_SFLOAT R32_UINT R32_SINT R32_SFLOAT "
        "R32G32_UINT R32G32_SINT R32G32_SFLOAT R32G32B32_UINT R32G32B32_SINT R32G32B32_SFLOAT R32G32B32A32_UINT "
        "R32G32B32A32_SINT R32G32B32A32_SFLOAT R64_UINT R64_SINT R64_SFLOAT R64G64_UINT R64G64_SINT R64G64_SFLOAT "
        "R64G64B64_UINT R64G64B64_SINT R64G64B64_SFLOAT R64G64B64A64_UINT R64G64B64A64_SINT R64G64B64A64_SFLOAT "
        "B10G11R11_UFLOAT_PACK32 E5B9G9R9_UFLOAT_PACK32 D16_UNORM X8_D24_UNORM_PACK32 D32_SFLOAT S8_UINT "
        "D16_UNORM_S8_UINT D24_UNORM_S8_UINT D32_SFLOAT_S8_UINT"},
    // Unity's formats that have 10,000 more than their number in Unity. Pipelines are named after a hash of it.
    {10'056, "B8G8R8_SRGB"},
    {10'058, "B8G8R8_UNORM"},
    {10'060,
     "B8G8R8_SNORM B8G8R8A8_SNORM B8G8R8_UINT B8G8R8A8_UINT B8G8R8_SINT B8G8R8A8_SINT R4G4B4A4_UNORM_PACK16 "
     "B4G4R4A4_UNORM_PACK16 R5G6B5_UNORM_PACK16 B5G6R5_UNORM_PACK16 R5G5B5A1_UNORM_PACK16 B5G5R5A1_UNORM_PACK16 "
     "A1R5G5B5_UNORM_PACK16 E5B9G9R9_UFLOAT_PACK32"},
    {10'076, "A2B10G10R10_UINT_PACK32 A2B10G10R10_SINT_PACK32 A2R10G10B10_UNORM_PACK32 A2R10G10B10_UINT_PACK32 "
             "A2R10G10B10_SINT_PACK32 A2R10G10B10_XR_SRGB_PACK32 A2R10G10B10_XR_UNORM_PACK32 R10G10B10_XR_SRGB_PACK32 "
             "R10G10B10_XR_UNORM_PACK32 A10R10G10B10_XR_SRGB_PACK32 A10R10G10B10_XR_UNORM_PACK32"},
    {10'151, "D16_UNORM_S8_UINT"},
    {1000340000, "A4R4G4B4_UNORM_PACK16 A4B4G4R4_UNORM_PACK16"},
};

/// These are the formats that have been seen in caches.
constexpr Run unrealFormats[] = {
    {0, "Unknown A32B32G32R32F B8G8R8A8 G8 G16"},
    {9, "FloatRGB FloatRGBA DepthStencil ShadowDepth R32_FLOAT"},
    {15, "G16R16F"},
    {17, "G32R32F A2B10G10R10 A16B16G16R16 D24 R16F"},
    {26, "FloatR11G11B10"},
    {28, "R32_UINT"},
    {32, "R16_UINT"},
    {34, "R16G16B16A16_UINT"},
    {37, "R8G8B8A8"},
    {48, "R32G32B32A32_UINT R16G16_UINT"},
    {57, "R8_UINT"},
    {68, "R32G32_UINT"},
    {71, "R8"},
    {firstUnrealVertexType, "None Float1 Float2 Float3 Float4 PackedNormal UByte4 UByte4N Color Short2 Short4 Short2N "
                            "Half2 Half4 Short4N UShort2 UShort4 UShort2N UShort4N URGB10A2N UInt"},
};

constexpr std::uint32_t vulkanFlag = 0x8000'0000;
constexpr std::uint32_t unrealFlag = 0x4000'0000; // Only where Vulkan's is not set.

constexpr std::uint32_t flagOf(Api api)
{
    return api == Api::vulkan ? vulkanFlag : api == Api::unreal ? unrealFlag : 0;
}

const std::map<std::uint32_t, std::string_view>& namesByBits()
{
    static const auto names = [] {
        std::map<std::uint32_t, std::string_view> all;
        const auto add = [&](Api api, std::span<const Run> runs) {
            for (auto [number, list] : runs) {
                for (const std::string_view each : split(list, ' '))
                    all.emplace(PixelFormat(api, number++).bits(), each);
            }
        };
        add(Api::d3d12, dxgiFormats);
        add(Api::vulkan, vulkanFormats);
        add(Api::unreal, unrealFormats);
        return all;
    }();
    return names;
}

/// The Vulkan name of a DXGI format. Packed formats name their channels in the opposite order.
std::string vulkanSpelling(const std::string& dxgiName)
{
    static const std::map<std::string_view, std::string_view> irregular{
        {"UNKNOWN", "UNDEFINED"},
        {"R11G11B10_FLOAT", "B10G11R11_UFLOAT_PACK32"},
        {"R10G10B10A2_UNORM", "A2B10G10R10_UNORM_PACK32"},
        {"R10G10B10A2_UINT", "A2B10G10R10_UINT_PACK32"},
        {"D32_FLOAT_S8X24_UINT", "D32_SFLOAT_S8_UINT"},
    };
    if (const auto found = irregular.find(dxgiName); found != irregular.end())
        return std::string(found->second);
    return replaced(replaced(dxgiName, "_FLOAT", "_SFLOAT"), "_UNORM_SRGB", "_SRGB");
}

} // namespace

PixelFormat::PixelFormat(Api api, std::uint32_t number) : m_bits(number | flagOf(api)) {}

std::optional<PixelFormat> PixelFormat::named(Api api, std::string_view text)
{
    api = traits(api).formatNames;
    std::string bare = upperCase(text);
    for (const std::string_view prefix : {"DXGI_FORMAT_", "VK_FORMAT_", "PF_", "VET_"})
        bare.erase(0, bare.starts_with(prefix) ? prefix.size() : 0);
    if (bare == "NONE")
        return PixelFormat(api, 0);
    const std::string wanted = api == Api::vulkan ? vulkanSpelling(bare) : bare;
    for (const auto& [bits, each] : namesByBits()) {
        if (PixelFormat(bits).api() == api && equalIgnoringCase(each, wanted))
            return PixelFormat(bits);
    }
    return std::nullopt;
}

std::vector<std::string> PixelFormat::names(Api api)
{
    std::vector<std::string> all;
    for (const auto& [bits, each] : namesByBits()) {
        if (PixelFormat(bits).api() == api && std::ranges::find(all, each) == all.end())
            all.emplace_back(each);
    }
    return all;
}

Api PixelFormat::api() const
{
    return m_bits & vulkanFlag ? Api::vulkan : m_bits & unrealFlag ? Api::unreal : Api::d3d12;
}

std::uint32_t PixelFormat::number() const
{
    return m_bits & ~flagOf(api());
}

std::string_view PixelFormat::name() const
{
    const auto found = namesByBits().find(m_bits);
    return found == namesByBits().end() ? std::string_view() : found->second;
}

bool PixelFormat::hasDepth() const
{
    return name().starts_with('D') || name().starts_with("X8_D24") || name() == "ShadowDepth";
}

bool PixelFormat::hasStencil() const
{
    return name().find("S8") != std::string_view::npos || name() == "DepthStencil";
}

std::uint32_t PixelFormat::byteSize() const
{
    // A name starts with its channels and their widths, as in R16G16B16A16.
    std::uint32_t total = 0;
    std::uint32_t width = 0;
    for (const char c : name().substr(0, name().find('_'))) {
        const bool isDigit = c >= '0' && c <= '9';
        total += isDigit ? 0 : width;
        width = isDigit ? width * 10 + static_cast<std::uint32_t>(c - '0') : 0;
    }
    return (total + width) / 8;
}

} // namespace psokiln::pso
