#pragma once

#include <psokiln/pso/fields.h>
#include <psokiln/runtime/d3d12/api.h>

#include <utility>

/// Which field each member of Direct3D's descriptions is. Describing and loading both go through these, with a `map`
/// that is called as map(pattern, member, index).
namespace psokiln::d3d12 {

void mapCommon(const auto& map, auto& description)
{
    map("node_mask", description.NodeMask, 0);
    map("flags", description.Flags, 0);
}

/// Gives `map` each stage with its D3D12_SHADER_BYTECODE.
void mapShaders(const auto& map, auto& description)
{
    using enum pso::Stage;
    if constexpr (requires { description.CS; }) {
        map(cs, description.CS);
    } else {
        for (const auto& [stage, code] : {std::pair(vs, &description.VS),
                                          {hs, &description.HS},
                                          {ds, &description.DS},
                                          {gs, &description.GS},
                                          {ps, &description.PS}})
            map(stage, *code);
    }
}

void mapBlend(const auto& map, auto& blend)
{
    map("blend.alpha_to_coverage", blend.AlphaToCoverageEnable, 0);
    map("blend.independent", blend.IndependentBlendEnable, 0);
    for (int i = 0; i < pso::maxTargets; ++i) {
        auto& target = blend.RenderTarget[i];
        map("blend.rt#.enable", target.BlendEnable, i);
        map("blend.rt#.logic_enable", target.LogicOpEnable, i);
        map("blend.rt#.src", target.SrcBlend, i);
        map("blend.rt#.dst", target.DestBlend, i);
        map("blend.rt#.op", target.BlendOp, i);
        map("blend.rt#.src_alpha", target.SrcBlendAlpha, i);
        map("blend.rt#.dst_alpha", target.DestBlendAlpha, i);
        map("blend.rt#.op_alpha", target.BlendOpAlpha, i);
        map("blend.rt#.logic_op", target.LogicOp, i);
        map("blend.rt#.write_mask", target.RenderTargetWriteMask, i);
    }
}

void mapRasterizer(const auto& map, auto& raster)
{
    map("raster.fill", raster.FillMode, 0);
    map("raster.cull", raster.CullMode, 0);
    map("raster.front_ccw", raster.FrontCounterClockwise, 0);
    map("raster.depth_bias", raster.DepthBias, 0);
    map("raster.bias_clamp", raster.DepthBiasClamp, 0);
    map("raster.slope_bias", raster.SlopeScaledDepthBias, 0);
    map("raster.depth_clip", raster.DepthClipEnable, 0);
    map("raster.multisample", raster.MultisampleEnable, 0);
    map("raster.antialiased_lines", raster.AntialiasedLineEnable, 0);
    map("raster.forced_samples", raster.ForcedSampleCount, 0);
    map("raster.conservative", raster.ConservativeRaster, 0);
}

void mapDepthStencil(const auto& map, auto& depth)
{
    map("depth.test", depth.DepthEnable, 0);
    map("depth.write", depth.DepthWriteMask, 0);
    map("depth.func", depth.DepthFunc, 0);
    map("stencil.enable", depth.StencilEnable, 0);
    for (const auto& [i, face] : {std::pair(1, &depth.BackFace), {0, &depth.FrontFace}}) {
        map("stencil.#.read_mask", depth.StencilReadMask, i); // Both faces have these two.
        map("stencil.#.write_mask", depth.StencilWriteMask, i);
        map("stencil.#.fail", face->StencilFailOp, i);
        map("stencil.#.depth_fail", face->StencilDepthFailOp, i);
        map("stencil.#.pass", face->StencilPassOp, i);
        map("stencil.#.func", face->StencilFunc, i);
    }
}

/// All but the shaders, the root signature, the input layout and stream output.
void mapGraphics(const auto& map, auto& description)
{
    mapCommon(map, description);
    mapBlend(map, description.BlendState);
    mapRasterizer(map, description.RasterizerState);
    mapDepthStencil(map, description.DepthStencilState);
    map("samples.mask", description.SampleMask, 0);
    map("samples.count", description.SampleDesc.Count, 0);
    map("samples.quality", description.SampleDesc.Quality, 0);
    map("strip_cut", description.IBStripCutValue, 0);
    map("topology", description.PrimitiveTopologyType, 0);
    map("targets.depth", description.DSVFormat, 0);
    map("targets.count", description.NumRenderTargets, 0);
    for (int i = 0; i < pso::maxTargets && std::cmp_less(i, description.NumRenderTargets); ++i)
        map("targets.rt#", description.RTVFormats[i], i);
}

void mapElement(const auto& map, auto& element, int index)
{
    map("vertex.attr#.semantic", element.SemanticName, index);
    map("vertex.attr#.index", element.SemanticIndex, index);
    map("vertex.attr#.format", element.Format, index);
    map("vertex.attr#.slot", element.InputSlot, index);
    map("vertex.attr#.offset", element.AlignedByteOffset, index);
    map("vertex.attr#.per_instance", element.InputSlotClass, index);
    map("vertex.attr#.step_rate", element.InstanceDataStepRate, index);
}

/// Gives `map` each member with its name in the JSON of stream_out.entries.
void mapStreamEntry(const auto& map, auto& entry)
{
    map("Stream", entry.Stream);
    map("SemanticName", entry.SemanticName);
    map("SemanticIndex", entry.SemanticIndex);
    map("StartComponent", entry.StartComponent);
    map("ComponentCount", entry.ComponentCount);
    map("OutputSlot", entry.OutputSlot);
}

} // namespace psokiln::d3d12
