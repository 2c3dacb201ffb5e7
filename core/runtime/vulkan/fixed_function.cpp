#include "runtime/vulkan/fixed_function.h"

#include <psokiln/pso/pixel_formats.h>

namespace psokiln::vulkan {
namespace {

VkStencilOpState stencilFace(const Fields& get, int face)
{
    return {get.as<VkStencilOp>("stencil.#.fail", face),
            get.as<VkStencilOp>("stencil.#.pass", face),
            get.as<VkStencilOp>("stencil.#.depth_fail", face),
            get.as<VkCompareOp>("stencil.#.func", face),
            get("stencil.#.read_mask", face),
            get("stencil.#.write_mask", face),
            get("stencil.#.reference", face)};
}

VkPipelineColorBlendAttachmentState blendOf(const Fields& get, int target)
{
    return {get("blend.rt#.enable", target),
            get.as<VkBlendFactor>("blend.rt#.src", target),
            get.as<VkBlendFactor>("blend.rt#.dst", target),
            get.as<VkBlendOp>("blend.rt#.op", target),
            get.as<VkBlendFactor>("blend.rt#.src_alpha", target),
            get.as<VkBlendFactor>("blend.rt#.dst_alpha", target),
            get.as<VkBlendOp>("blend.rt#.op_alpha", target),
            get("blend.rt#.write_mask", target) & 0xf};
}

} // namespace

std::uint32_t Fields::operator()(std::string_view pattern, int index) const
{
    const Field& field = pso::field(pattern, index);
    const pso::Value& value = state.get(field);
    const std::uint32_t bits = value.isFixed() ? value.bits : field.defaultBits;
    return field.choices ? field.choices->toApi(pso::Api::vulkan, bits).value_or(0) : bits;
}

VkFormat Fields::format(std::string_view pattern, int index) const
{
    return static_cast<VkFormat>(pso::PixelFormat(state.get(pattern, index).bits).number());
}

FixedFunction::FixedFunction(const PipelineState& state)
{
    const Fields get{state};
    raster = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
              .depthClampEnable = get("raster.depth_clamp"),
              .rasterizerDiscardEnable = get("raster.discard"),
              .polygonMode = get.as<VkPolygonMode>("raster.fill"),
              .cullMode = get("raster.cull"),
              .frontFace = get.as<VkFrontFace>("raster.front_ccw"),
              .depthBiasEnable = get("raster.bias_enable"),
              .depthBiasConstantFactor = get.real("raster.depth_bias"),
              .depthBiasClamp = get.real("raster.bias_clamp"),
              .depthBiasSlopeFactor = get.real("raster.slope_bias"),
              .lineWidth = get.real("raster.line_width")};
    lines = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
             .lineRasterizationMode = get.as<VkLineRasterizationModeEXT>("raster.line_mode"),
             .stippledLineEnable = get("raster.stipple"),
             .lineStippleFactor = std::clamp(get("raster.stipple_factor"), 1U, 256U), // Unused ones are often zero.
             .lineStipplePattern = get.as<std::uint16_t>("raster.stipple_pattern")};
    conservative = get.as<VkConservativeRasterizationModeEXT>("raster.conservative");
    provokingVertex = get.as<VkProvokingVertexModeEXT>("raster.provoking_vertex");
    depthClip = state.get("raster.depth_clip").isFixed() ? get("raster.depth_clip") : !raster.depthClampEnable;

    depthStencil = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                    .depthTestEnable = get("depth.test"),
                    .depthWriteEnable = get("depth.write"),
                    .depthCompareOp = get.as<VkCompareOp>("depth.func"),
                    .depthBoundsTestEnable = get("depth.bounds_test"),
                    .stencilTestEnable = get("stencil.enable"),
                    .front = stencilFace(get, 0),
                    .back = stencilFace(get, 1),
                    .minDepthBounds = get.real("depth.bounds_min"),
                    .maxDepthBounds = get.real("depth.bounds_max")};

    alphaToCoverage = get("blend.alpha_to_coverage");
    blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
             .logicOpEnable = get("blend.rt0.logic_enable"),
             .logicOp = get.as<VkLogicOp>("blend.rt0.logic_op"),
             .attachmentCount = static_cast<std::uint32_t>(get.targetCount())};
    for (int channel = 0; channel < 4; ++channel)
        blend.blendConstants[channel] = get.real("blend.constant.#", channel);
    for (std::uint32_t target = 0; target < blend.attachmentCount; ++target)
        targets[target] = blendOf(get, static_cast<int>(target));
}

} // namespace psokiln::vulkan
