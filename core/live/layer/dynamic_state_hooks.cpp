#include "live/layer/hooks.h"

// The layer follows what a game sets at draw time, so that it can change a part of that for one pipeline, and put it
// back for the next. VariantStates::record() is the other direction.

namespace psokiln::live {
namespace {

using Values = vulkan::FixedFunction;
using TargetBlend = VkPipelineColorBlendAttachmentState;

template <VkDynamicState state, typename Store> constexpr auto following(Store /*store*/)
{
    return [](Commands& commands, auto next, auto... arguments) {
        next();
        Store()(commands.values, arguments...);
        commands.afterSet(state);
    };
}

/// Stores a command's arguments in these members of one part of the values.
template <auto part, auto... members>
constexpr auto into = [](Values& values, auto... arguments) { (((values.*part).*members = arguments), ...); };

template <auto... members>
constexpr auto intoFaces = [](Values& values, VkStencilFaceFlags faces, auto... arguments) {
    if (faces & VK_STENCIL_FACE_FRONT_BIT)
        ((values.depthStencil.front.*members = arguments), ...);
    if (faces & VK_STENCIL_FACE_BACK_BIT)
        ((values.depthStencil.back.*members = arguments), ...);
};

template <auto... members> void storeTarget(TargetBlend& target, const auto& given)
{
    if constexpr (sizeof...(members) == 1)
        ((target.*members = given), ...);
    else
        target = {target.blendEnable, given.srcColorBlendFactor, given.dstColorBlendFactor,
                  given.colorBlendOp, given.srcAlphaBlendFactor, given.dstAlphaBlendFactor,
                  given.alphaBlendOp, target.colorWriteMask};
}

/// With no member, it takes blend equations.
template <auto... member>
constexpr auto intoTargets = [](Values& values, std::uint32_t first, std::uint32_t count, const auto* given) {
    for (std::uint32_t i = first; i < std::min<std::size_t>(first + count, values.targets.size()); ++i) {
        storeTarget<member...>(values.targets[i], given[i - first]);
        values.blend.attachmentCount = std::max(values.blend.attachmentCount, i + 1);
    }
};

// The headers may be older than VK_EXT_depth_bias_control.
struct DepthBiasInfo {
    VkBaseInStructure header;
    float constant, clamp, slope;
};
using PFN_vkCmdSetDepthBias2 = void(VKAPI_PTR*)(VkCommandBuffer, const DepthBiasInfo*);

} // namespace

#define KILN_FOLLOW(name, state, ...) KILN_HOOK(CmdSet##name, following<VK_DYNAMIC_STATE_##state>(__VA_ARGS__))
#define KILN_MEMBER(part, member) &Values::part, &decltype(Values::part)::member

// clang-format off
void addDynamicStateHooks(Hooks& hooks)
{
    using Raster = VkPipelineRasterizationStateCreateInfo;
    using Face = VkStencilOpState;
    KILN_FOLLOW(LineWidth, LINE_WIDTH, into<KILN_MEMBER(raster, lineWidth)>);
    static constexpr auto intoBias = into<KILN_MEMBER(raster, depthBiasConstantFactor), &Raster::depthBiasClamp, &Raster::depthBiasSlopeFactor>;
    KILN_FOLLOW(DepthBias, DEPTH_BIAS, intoBias);
    KILN_FOLLOW(DepthBias2, DEPTH_BIAS, [](Values& values, const DepthBiasInfo* it) { intoBias(values, it->constant, it->clamp, it->slope); });
    KILN_FOLLOW(DepthBiasEnable, DEPTH_BIAS_ENABLE, into<KILN_MEMBER(raster, depthBiasEnable)>);
    KILN_FOLLOW(CullMode, CULL_MODE, into<KILN_MEMBER(raster, cullMode)>);
    KILN_FOLLOW(FrontFace, FRONT_FACE, into<KILN_MEMBER(raster, frontFace)>);
    KILN_FOLLOW(DepthClampEnableEXT, DEPTH_CLAMP_ENABLE_EXT, into<KILN_MEMBER(raster, depthClampEnable)>);
    KILN_FOLLOW(PolygonModeEXT, POLYGON_MODE_EXT, into<KILN_MEMBER(raster, polygonMode)>);
    KILN_FOLLOW(DepthClipEnableEXT, DEPTH_CLIP_ENABLE_EXT, [](Values& values, VkBool32 isOn) { values.depthClip = isOn; });
    KILN_FOLLOW(ConservativeRasterizationModeEXT, CONSERVATIVE_RASTERIZATION_MODE_EXT, into<KILN_MEMBER(conservative, conservativeRasterizationMode)>);
    KILN_FOLLOW(ProvokingVertexModeEXT, PROVOKING_VERTEX_MODE_EXT, into<KILN_MEMBER(provoking, provokingVertexMode)>);
    KILN_FOLLOW(LineRasterizationModeEXT, LINE_RASTERIZATION_MODE_EXT, into<KILN_MEMBER(lines, lineRasterizationMode)>);
    KILN_FOLLOW(LineStippleEnableEXT, LINE_STIPPLE_ENABLE_EXT, into<KILN_MEMBER(lines, stippledLineEnable)>);
    KILN_FOLLOW(LineStippleEXT, LINE_STIPPLE_EXT, into<KILN_MEMBER(lines, lineStippleFactor), &decltype(Values::lines)::lineStipplePattern>);

    KILN_FOLLOW(DepthTestEnable, DEPTH_TEST_ENABLE, into<KILN_MEMBER(depthStencil, depthTestEnable)>);
    KILN_FOLLOW(DepthWriteEnable, DEPTH_WRITE_ENABLE, into<KILN_MEMBER(depthStencil, depthWriteEnable)>);
    KILN_FOLLOW(DepthCompareOp, DEPTH_COMPARE_OP, into<KILN_MEMBER(depthStencil, depthCompareOp)>);
    KILN_FOLLOW(DepthBoundsTestEnable, DEPTH_BOUNDS_TEST_ENABLE, into<KILN_MEMBER(depthStencil, depthBoundsTestEnable)>);
    KILN_FOLLOW(DepthBounds, DEPTH_BOUNDS, into<KILN_MEMBER(depthStencil, minDepthBounds), &decltype(Values::depthStencil)::maxDepthBounds>);
    KILN_FOLLOW(StencilTestEnable, STENCIL_TEST_ENABLE, into<KILN_MEMBER(depthStencil, stencilTestEnable)>);
    KILN_FOLLOW(StencilOp, STENCIL_OP, intoFaces<&Face::failOp, &Face::passOp, &Face::depthFailOp, &Face::compareOp>);
    KILN_FOLLOW(StencilCompareMask, STENCIL_COMPARE_MASK, intoFaces<&Face::compareMask>);
    KILN_FOLLOW(StencilWriteMask, STENCIL_WRITE_MASK, intoFaces<&Face::writeMask>);
    KILN_FOLLOW(StencilReference, STENCIL_REFERENCE, intoFaces<&Face::reference>);

    KILN_FOLLOW(BlendConstants, BLEND_CONSTANTS, [](Values& values, const float* color) { std::copy_n(color, 4, values.blend.blendConstants); });
    KILN_FOLLOW(LogicOpEnableEXT, LOGIC_OP_ENABLE_EXT, into<KILN_MEMBER(blend, logicOpEnable)>);
    KILN_FOLLOW(LogicOpEXT, LOGIC_OP_EXT, into<KILN_MEMBER(blend, logicOp)>);
    KILN_FOLLOW(AlphaToCoverageEnableEXT, ALPHA_TO_COVERAGE_ENABLE_EXT, into<KILN_MEMBER(samples, alphaToCoverageEnable)>);
    KILN_FOLLOW(ColorBlendEnableEXT, COLOR_BLEND_ENABLE_EXT, intoTargets<&TargetBlend::blendEnable>);
    KILN_FOLLOW(ColorBlendEquationEXT, COLOR_BLEND_EQUATION_EXT, intoTargets<>);
    KILN_FOLLOW(ColorWriteMaskEXT, COLOR_WRITE_MASK_EXT, intoTargets<&TargetBlend::colorWriteMask>);
}
// clang-format on

} // namespace psokiln::live
