#pragma once

#include <psokiln/pso/slot.h>

#include <string>
#include <type_traits>
#include <vector>

namespace psokiln::pso {

/// Unreal has a list of pixel formats and one of vertex types. Here the second follows from this number.
inline constexpr std::uint32_t firstUnrealVertexType = 1000;

/// A target or vertex format, under the name and number that its own API gives it.
class PixelFormat {
public:
    explicit PixelFormat(std::uint32_t bits) : m_bits(bits) {}
    /// A VkFormat or a DXGI_FORMAT needs its API beside it.
    template <typename Enum>
        requires std::is_enum_v<Enum>
    explicit PixelFormat(Enum) = delete;
    PixelFormat(Api api, std::uint32_t number);

    /// Takes a name with or without its prefix, in any letter case. Vulkan also takes DXGI's spelling.
    static std::optional<PixelFormat> named(Api api, std::string_view text);
    static std::vector<std::string> names(Api api);

    std::uint32_t bits() const { return m_bits; }
    Api api() const;
    std::uint32_t number() const;
    std::string_view name() const; ///< Empty if the number is not known.

    bool isNone() const { return number() == 0; }
    bool hasDepth() const;
    bool hasStencil() const;
    std::uint32_t byteSize() const; ///< The size of one vertex element in this format.

private:
    std::uint32_t m_bits;
};

} // namespace psokiln::pso
