#include "runtime/d3d12/members.h"
#include "runtime/naming.h"

#include <psokiln/pso/bytecode.h>
#include <psokiln/runtime/d3d12/describe.h>

#include <cstring>
#include <nlohmann/json.hpp>

namespace psokiln::d3d12 {
namespace {

struct FieldSetter {
    pso::PipelineState& state;

    template <typename T> void operator()(std::string_view pattern, const T& member, int index) const
    {
        const pso::Field& field = pso::field(pattern, index);
        if constexpr (std::is_pointer_v<T>) {
            state.set(field, pso::Value::ofText(member ? member : ""));
        } else if constexpr (std::is_enum_v<T>) { // Read as bytes, since the headers may lack the value.
            std::uint32_t number = 0;
            std::memcpy(&number, &member, sizeof(member));
            const pso::Value value = valueFromApi(field, pso::Api::d3d12, number);
            // Engines leave at zero what is switched off, although most enumerations start at 1.
            state.set(field, number == 0 && field.choices && !field.choices->at(value.bits)
                                 ? pso::Value::of(field.defaultBits)
                                 : value);
        } else if (field.type == pso::FieldType::real) {
            state.set(field, pso::Value::ofReal(static_cast<float>(member)));
        } else {
            state.set(field, valueFromApi(field, pso::Api::d3d12,
                                          field.choices ? member != 0 : static_cast<std::uint32_t>(member)));
        }
    }
};

void describeStreamOutput(const FieldSetter& set, const D3D12_STREAM_OUTPUT_DESC& stream)
{
    if (stream.NumEntries == 0 && stream.NumStrides == 0 && stream.RasterizedStream == 0)
        return;
    set("stream_out.rasterized", stream.RasterizedStream, 0);
    for (int i = 0; const UINT stride : std::span(stream.pBufferStrides, stream.NumStrides))
        set("stream_out.stride#", stride, i++);
    nlohmann::json entries;
    for (const D3D12_SO_DECLARATION_ENTRY& entry : std::span(stream.pSODeclaration, stream.NumEntries)) {
        const auto add = [&json = entries.emplace_back()]<typename T>(const char* name, const T& member) {
            if constexpr (std::is_pointer_v<T>)
                json[name] = member ? member : ""; // A gap has no name.
            else
                json[name] = member;
        };
        mapStreamEntry(add, entry);
    }
    if (!entries.empty())
        set("stream_out.entries", entries.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace).c_str(), 0);
}

pso::Result<pso::PipelineState> stateOf(const D3D12_GRAPHICS_PIPELINE_STATE_DESC& description)
{
    const D3D12_INPUT_LAYOUT_DESC& layout = description.InputLayout;
    if (description.NumRenderTargets > pso::maxTargets || layout.NumElements > pso::maxVertexInputs ||
        description.StreamOutput.NumStrides > 4)
        return pso::fail(pso::ErrorCode::invalidArgument,
                         "Direct3D 12 takes at most 8 targets, 32 input elements and 4 stream output buffers.");
    auto state = pso::PipelineState::defaults(pso::PipelineKind::graphics, pso::Api::d3d12, 0);
    const FieldSetter set{state};
    mapGraphics(set, description);
    set("vertex.count", layout.NumElements, 0);
    for (int i = 0; const D3D12_INPUT_ELEMENT_DESC& element : std::span(layout.pInputElementDescs, layout.NumElements))
        mapElement(set, element, i++);
    describeStreamOutput(set, description.StreamOutput);
    state.deriveImpliedSwitches();
    return state;
}

pso::Result<pso::PipelineState> stateOf(const D3D12_COMPUTE_PIPELINE_STATE_DESC& description)
{
    pso::PipelineState state(pso::PipelineKind::compute, pso::Api::d3d12);
    mapCommon(FieldSetter{state}, description);
    return state;
}

pso::Result<pso::OwningPipeline> createFrom(const auto& description, pso::Bytes rootSignature)
{
    if (rootSignature.empty() ? description.pRootSignature != nullptr
                              : pso::containerPart(rootSignature, "RTS0").empty())
        return pso::fail(pso::ErrorCode::invalidArgument,
                         "It needs the serialized root signature that pRootSignature was created from.",
                         pso::Slot::bindings);
    KILN_TRY(pso::PipelineState state, stateOf(description));
    pso::PipelineDescription pipeline{.state = std::move(state), .bindings = pso::SharedBytes::copyOf(rootSignature)};
    const auto copy = [&](pso::Stage stage, const D3D12_SHADER_BYTECODE& code) {
        if (code.pShaderBytecode)
            pipeline.shaders[stage] =
                pso::SharedBytes::copyOf({static_cast<const std::uint8_t*>(code.pShaderBytecode), code.BytecodeLength});
    };
    mapShaders(copy, description);
    pso::BytecodeCompiler compiler;
    return pso::OwningPipeline::create(pipeline, compiler);
}

} // namespace

pso::Result<pso::NamedPipeline> describe(std::string_view name, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& description,
                                         pso::Bytes rootSignature)
{
    return runtime::named(name, createFrom(description, rootSignature));
}

pso::Result<pso::NamedPipeline> describe(std::string_view name, const D3D12_COMPUTE_PIPELINE_STATE_DESC& description,
                                         pso::Bytes rootSignature)
{
    return runtime::named(name, createFrom(description, rootSignature));
}

} // namespace psokiln::d3d12
