#include "runtime/deriving.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/pixel_formats.h>
#include <psokiln/runtime/d3d12/description.h>

#include <cmath>
#include <deque>
#include <nlohmann/json.hpp>

namespace psokiln::d3d12 {

using pso::Field;
using pso::PipelineState;
using pso::Stage;

/// A field, as whichever of Direct3D's numbers or enumerations it initializes.
struct Member {
    std::uint32_t number;

    template <typename T>
        requires std::is_integral_v<T> || std::is_enum_v<T>
    operator T() const
    {
        return static_cast<T>(number);
    }
};

/// An absent field gives its default.
struct Members {
    const PipelineState& state;

    Member operator()(std::string_view pattern, int index = 0) const
    {
        const Field& field = pso::field(pattern, index);
        const std::uint32_t bits = state.get(field).stored ? state.get(field).bits : field.defaultBits;
        if (field.type == pso::FieldType::format)
            return {pso::PixelFormat(bits).number()};
        if (!field.choices)
            return {bits};
        return {field.choices->toApi(pso::Api::d3d12, bits)
                    .value_or(field.choices->toApi(pso::Api::d3d12, field.defaultBits).value())};
    }

    float real(std::string_view pattern) const { return std::bit_cast<float>((*this)(pattern).number); }
};

namespace {

/// Empty if the description has a member for the value.
std::string_view whyNoMember(const PipelineState& state, const Field& field)
{
    constexpr std::string_view needsStream = "needs a pipeline state stream, which this library does not write";
    const pso::Value& value = state.get(field);
    if (field.path == "shader.as" || field.path == "shader.ms")
        return value.stored ? needsStream : "";
    if (!value.stored || !state.whyIgnored(field).empty())
        return {};
    if (field.path == "stencil.back.read_mask" || field.path == "stencil.back.write_mask")
        return value == state.get(*pso::findField(static_cast<pso::FieldId>(field.id - 1))) ? "" : needsStream;
    if (field.path == "raster.depth_bias")
        return std::trunc(value.real()) == value.real() && std::abs(value.real()) < 0x1p31F ? "" : needsStream;
    if (value.bits == field.defaultBits)
        return {};
    if (field.path == "depth.bounds_test" || field.path == "views.count" || field.path == "raster.narrow_lines")
        return needsStream;
    const bool isForeign = field.choices && !field.choices->toApi(pso::Api::d3d12, value.bits);
    return isForeign || !field.existsIn(pso::Api::d3d12) ? "is not in Direct3D 12" : "";
}

D3D12_BLEND_DESC blendOf(const Members& get)
{
    D3D12_BLEND_DESC blend{get("blend.alpha_to_coverage"), get("blend.independent")};
    for (int i = 0; i < pso::maxTargets; ++i)
        blend.RenderTarget[i] = {get("blend.rt#.enable", i),    get("blend.rt#.logic_enable", i),
                                 get("blend.rt#.src", i),       get("blend.rt#.dst", i),
                                 get("blend.rt#.op", i),        get("blend.rt#.src_alpha", i),
                                 get("blend.rt#.dst_alpha", i), get("blend.rt#.op_alpha", i),
                                 get("blend.rt#.logic_op", i),  get("blend.rt#.write_mask", i)};
    return blend;
}

D3D12_RASTERIZER_DESC rasterizerOf(const Members& get)
{
    return {get("raster.fill"),
            get("raster.cull"),
            get("raster.front_ccw"),
            static_cast<INT>(std::lround(get.real("raster.depth_bias"))),
            get.real("raster.bias_clamp"),
            get.real("raster.slope_bias"),
            get("raster.depth_clip"),
            get("raster.multisample"),
            get("raster.antialiased_lines"),
            get("raster.forced_samples"),
            get("raster.conservative")};
}

D3D12_DEPTH_STENCIL_DESC depthStencilOf(const Members& get)
{
    const auto face = [&](int index) {
        return D3D12_DEPTH_STENCILOP_DESC{get("stencil.#.fail", index), get("stencil.#.depth_fail", index),
                                          get("stencil.#.pass", index), get("stencil.#.func", index)};
    };
    return {get("depth.test"),
            get("depth.write"),
            get("depth.func"),
            get("stencil.enable"),
            get("stencil.front.read_mask"),
            get("stencil.front.write_mask"),
            face(0),
            face(1)};
}

} // namespace

class Description::Data {
public:
    explicit Data(pso::PipelineDescription of) : pipeline(std::move(of))
    {
        if (pipeline.state.kind == pso::PipelineKind::compute)
            compute = {.CS = codeOf(Stage::cs), .NodeMask = m_get("node_mask"), .Flags = m_get("flags")};
        else
            describeGraphics();
    }

    const pso::PipelineDescription pipeline;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC graphics{};
    D3D12_COMPUTE_PIPELINE_STATE_DESC compute{};

private:
    D3D12_SHADER_BYTECODE codeOf(Stage stage) const
    {
        return {pipeline.shaders[stage].view().data(), pipeline.shaders[stage].size()};
    }

    void describeGraphics()
    {
        graphics = {.VS = codeOf(Stage::vs),
                    .PS = codeOf(Stage::ps),
                    .DS = codeOf(Stage::ds),
                    .HS = codeOf(Stage::hs),
                    .GS = codeOf(Stage::gs),
                    .StreamOutput = streamOutput(),
                    .BlendState = blendOf(m_get),
                    .SampleMask = m_get("samples.mask"),
                    .RasterizerState = rasterizerOf(m_get),
                    .DepthStencilState = depthStencilOf(m_get),
                    .InputLayout = inputLayout(),
                    .IBStripCutValue = m_get("strip_cut"),
                    .PrimitiveTopologyType = m_get("topology"),
                    .NumRenderTargets = std::min<UINT>(m_get("targets.count"), pso::maxTargets),
                    .DSVFormat = m_get("targets.depth"),
                    .SampleDesc = {m_get("samples.count"), m_get("samples.quality")},
                    .NodeMask = m_get("node_mask"),
                    .Flags = m_get("flags")};
        for (UINT i = 0; i < graphics.NumRenderTargets; ++i)
            graphics.RTVFormats[i] = m_get("targets.rt#", static_cast<int>(i));
    }

    D3D12_INPUT_LAYOUT_DESC inputLayout()
    {
        for (int i = 0; i < pso::maxVertexInputs && pipeline.state.get("vertex.attr#.semantic", i).stored; ++i)
            m_elements.push_back({pipeline.state.get("vertex.attr#.semantic", i).text.c_str(),
                                  m_get("vertex.attr#.index", i), m_get("vertex.attr#.format", i),
                                  m_get("vertex.attr#.slot", i), m_get("vertex.attr#.offset", i),
                                  m_get("vertex.attr#.per_instance", i), m_get("vertex.attr#.step_rate", i)});
        return {m_elements.data(), static_cast<UINT>(m_elements.size())};
    }

    D3D12_STREAM_OUTPUT_DESC streamOutput()
    {
        const std::string& entries = pipeline.state.get("stream_out.entries").text;
        for (const nlohmann::json& entry : nlohmann::json::parse(entries.empty() ? "[]" : entries)) {
            const std::string& semantic = m_semantics.emplace_back(entry.value("SemanticName", ""));
            m_outputs.push_back({entry.value("Stream", 0U), semantic.empty() ? nullptr : semantic.c_str(), // A gap.
                                 entry.value("SemanticIndex", 0U), entry.value("StartComponent", BYTE{0}),
                                 entry.value("ComponentCount", BYTE{0}), entry.value("OutputSlot", BYTE{0})});
        }
        for (int i = 0; i < 4 && pipeline.state.get("stream_out.stride#", i).stored; ++i)
            m_strides.push_back(m_get("stream_out.stride#", i));
        return {m_outputs.data(), static_cast<UINT>(m_outputs.size()), m_strides.data(),
                static_cast<UINT>(m_strides.size()), m_get("stream_out.rasterized")};
    }

    const Members m_get{pipeline.state};
    std::vector<D3D12_INPUT_ELEMENT_DESC> m_elements;
    std::deque<std::string> m_semantics;
    std::vector<D3D12_SO_DECLARATION_ENTRY> m_outputs;
    std::vector<UINT> m_strides;
};

pso::Result<Description> Description::of(pso::PipelineDescription pipeline)
try {
    const PipelineState& state = pipeline.state;
    KILN_CHECK(runtime::checkKind(state, pso::Api::d3d12));
    for (const pso::Slot slot : pso::allSlots) {
        for (const auto& [id, value] : state.group(slot).values()) {
            const Field* field = pso::findField(id);
            if (!field)
                return pso::fail(pso::ErrorCode::unsupported,
                                 fmt::format("Its {} group is from a newer PSO Kiln.", name(slot)), slot);
            if (const std::string_view why = whyNoMember(state, *field); !why.empty())
                return pso::fail(pso::ErrorCode::unsupported,
                                 fmt::format("{}={} {}.", field->path, pso::valueText(*field, value), why), slot);
        }
    }
    return Description(std::make_shared<Data>(std::move(pipeline)));
} catch (const nlohmann::json::exception&) {
    return pso::fail(pso::ErrorCode::invalidArgument, "stream_out.entries is malformed.", pso::Slot::options);
}

const pso::PipelineDescription& Description::pipeline() const
{
    return m_data->pipeline;
}

const D3D12_GRAPHICS_PIPELINE_STATE_DESC& Description::graphics() const
{
    return m_data->graphics;
}

const D3D12_COMPUTE_PIPELINE_STATE_DESC& Description::compute() const
{
    return m_data->compute;
}

} // namespace psokiln::d3d12
