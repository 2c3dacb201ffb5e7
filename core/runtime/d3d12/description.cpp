#include "runtime/d3d12/members.h"
#include "runtime/deriving.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/runtime/d3d12/description.h>

#include <cmath>
#include <deque>
#include <nlohmann/json.hpp>

namespace psokiln::d3d12 {

using pso::Field;
using pso::PipelineState;
using pso::Stage;

/// An absent field gives its default, and so does a value that Direct3D lacks. A text stays in the state.
struct MemberSetter {
    const PipelineState& state;

    template <typename T> void operator()(std::string_view pattern, T& member, int index) const
    {
        const Field& field = pso::field(pattern, index);
        const pso::Value& value = state.get(field);
        const std::uint32_t number = numberInApi(field, pso::Api::d3d12, value.stored ? value.bits : field.defaultBits)
                                         .value_or(numberInApi(field, pso::Api::d3d12, field.defaultBits).value());
        if constexpr (std::is_pointer_v<T>)
            member = value.text.c_str();
        else if constexpr (std::is_integral_v<T>)
            member = field.type == pso::FieldType::real ? static_cast<T>(std::lround(std::bit_cast<float>(number)))
                                                        : static_cast<T>(number);
        else
            std::memcpy(&member, &number, sizeof(member));
    }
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

} // namespace

class Description::Data {
public:
    explicit Data(pso::PipelineDescription of) : pipeline(std::move(of))
    {
        const auto setCode = [this](Stage stage, D3D12_SHADER_BYTECODE& code) {
            code = {pipeline.shaders[stage].view().data(), pipeline.shaders[stage].size()};
        };
        if (pipeline.state.kind == pso::PipelineKind::compute) {
            mapShaders(setCode, compute);
            mapCommon(m_set, compute);
            return;
        }
        mapShaders(setCode, graphics);
        mapGraphics(m_set, graphics);
        graphics.NumRenderTargets = std::min<UINT>(graphics.NumRenderTargets, pso::maxTargets);
        for (int i = 0; i < pso::maxVertexInputs && pipeline.state.get("vertex.attr#.semantic", i).stored; ++i)
            mapElement(m_set, m_elements.emplace_back(), i);
        graphics.InputLayout = {m_elements.data(), static_cast<UINT>(m_elements.size())};
        fillStreamOutput();
    }

    const pso::PipelineDescription pipeline;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC graphics{};
    D3D12_COMPUTE_PIPELINE_STATE_DESC compute{};

private:
    void fillStreamOutput()
    {
        const std::string& entries = pipeline.state.get("stream_out.entries").text;
        for (const nlohmann::json& entry : nlohmann::json::parse(entries.empty() ? "[]" : entries)) {
            const auto take = [&]<typename T>(const char* name, T& member) {
                if constexpr (!std::is_pointer_v<T>)
                    member = entry.value(name, T());
                else if (const std::string& semantic = m_semantics.emplace_back(entry.value(name, ""));
                         !semantic.empty())
                    member = semantic.c_str(); // A gap has no name.
            };
            mapStreamEntry(take, m_outputs.emplace_back());
        }
        for (int i = 0; i < 4 && pipeline.state.get("stream_out.stride#", i).stored; ++i)
            m_set("stream_out.stride#", m_strides.emplace_back(), i);
        graphics.StreamOutput = {m_outputs.data(), static_cast<UINT>(m_outputs.size()), m_strides.data(),
                                 static_cast<UINT>(m_strides.size())};
        m_set("stream_out.rasterized", graphics.StreamOutput.RasterizedStream, 0);
    }

    const MemberSetter m_set{pipeline.state};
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
