#pragma once

#include <psokiln/pso/slot.h>

namespace psokiln::pso {

/// The form in which an API's pipelines hold their shaders.
enum class ShaderCode : std::uint8_t {
    none,      ///< Shaders are known only by name or by hash, and a shader slot holds at most that hash.
    container, ///< DXBC or DXIL. Each container, that of a root signature too, carries a digest of itself.
    spirv,
};

/// What sets an API's pipelines apart. Code asks this table, and does not compare an Api.
struct ApiTraits {
    std::string_view label;
    Api choiceNames; ///< Whose names and numbers its enumerated fields have.
    Api formatNames; ///< The same for its pixel formats.
    /// An engine's own state, which may end up under any graphics API. It may have any field.
    bool isEngine = false;

    ShaderCode code = ShaderCode::none;
    bool namesEndInHash = false;    ///< The hash is of the content, so baking an edit renames the pipeline.
    bool namesAreKeys = false;      ///< The whole name is a hash of the content.
    bool reversesDepth = false;     ///< Depth is 1 at the camera, in every pass.
    std::string_view unprovenInKey; ///< The fields whose place in that key is only inferred, with spaces between.

    bool hasRootSignature = false; ///< Otherwise its bindings are a layout of descriptor sets.
    bool linksBySemantic = false;  ///< Otherwise stages and vertex attributes meet by location.
    bool namesEntryPoints = false;
    bool describesVertexBuffers = false;
    bool hasStreamOutput = false;

    /// It is made for a pass that it describes in full: it has state for those targets, and for no others.
    bool knowsItsPass = false;
    bool hasDynamicState = false;
    bool hasBiasSwitch = false; ///< Otherwise any amount but zero turns depth bias on.
    /// Otherwise each target always has its own blend state, and one logic operation serves them all.
    bool hasIndependentBlendSwitch = false;

    constexpr bool hasShaderCode() const { return code != ShaderCode::none; }
};

inline constexpr EnumArray<Api, ApiTraits, 4> apiTraits{{{
    {.label = "Direct3D 12",
     .choiceNames = Api::d3d12,
     .formatNames = Api::d3d12,
     .code = ShaderCode::container,
     .hasRootSignature = true,
     .linksBySemantic = true,
     .hasStreamOutput = true,
     .hasIndependentBlendSwitch = true},
    {.label = "Vulkan",
     .choiceNames = Api::vulkan,
     .formatNames = Api::vulkan,
     .code = ShaderCode::spirv,
     .namesEntryPoints = true,
     .describesVertexBuffers = true,
     .knowsItsPass = true,
     .hasDynamicState = true,
     .hasBiasSwitch = true},
    {.label = "Unity",
     .choiceNames = Api::d3d12,
     .formatNames = Api::vulkan,
     .isEngine = true,
     .namesEndInHash = true,
     .hasIndependentBlendSwitch = true},
    {.label = "Unreal",
     .choiceNames = Api::d3d12,
     .formatNames = Api::unreal,
     .isEngine = true,
     .namesAreKeys = true,
     .reversesDepth = true,
     .unprovenInKey =
         "blend.alpha_to_coverage raster.bias_enable raster.depth_bias raster.slope_bias raster.depth_clip "
         "raster.antialiased_lines",
     .hasIndependentBlendSwitch = true},
}}};

/// A number that is no Api, as in a damaged manifest, gets the first row.
constexpr const ApiTraits& traits(Api api)
{
    return apiTraits[static_cast<std::size_t>(api) < apiTraits.size() ? api : Api()];
}

} // namespace psokiln::pso
