#pragma once

#include <psokiln/pso/api.h>

#include <span>
#include <string>

namespace psokiln::pso {

/// How one API spells and numbers a choice. An empty name means that the API lacks it.
struct ApiChoice {
    std::string_view name;
    std::uint32_t number = 0;
};

struct Choice {
    std::string_view name;
    std::string_view label;
    ApiChoice d3d12;
    ApiChoice vulkan;

    const ApiChoice& in(Api api) const { return traits(api).choiceNames == Api::vulkan ? vulkan : d3d12; }
};

/// The values of an enumerated field. A value's bits are its position in the list, which archives store:
/// append, never reorder.
struct ChoiceSet {
    /// Set in the bits of an API number that the list lacks. The other bits are that number.
    static constexpr std::uint32_t unknownFlag = 0x8000'0000;

    std::string_view d3d12Prefix;
    std::string_view vulkanPrefix;
    std::span<const Choice> choices;
    std::size_t inUnity = SIZE_MAX; ///< Unity has what D3D12 has of this many, from the first.

    const Choice* at(std::uint32_t bits) const { return bits < choices.size() ? &choices[bits] : nullptr; }

    /// Takes our name or either API's, with or without its prefix, in any letter case.
    std::optional<std::uint32_t> find(std::string_view text) const;

    std::uint32_t fromApi(Api api, std::uint32_t number) const;
    std::optional<std::uint32_t> toApi(Api api, std::uint32_t bits) const;
    std::string apiName(Api api, std::uint32_t bits) const;
};

namespace choices {
extern const ChoiceSet boolean, depthWrite, frontFace, conservative, inputRate;
extern const ChoiceSet fill, cull, compare, stencilOp, blendFactor, blendOp, logicOp;
extern const ChoiceSet topology, stripCut, lineMode, provokingVertex, domainOrigin;

/// True for an operation of VK_EXT_blend_operation_advanced, which takes no factors.
constexpr bool isAdvancedBlendOp(std::uint32_t bits)
{
    return bits > 4 && !(bits & ChoiceSet::unknownFlag);
}
} // namespace choices

} // namespace psokiln::pso
