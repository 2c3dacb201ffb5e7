#pragma once

#include <psokiln/pso/pipeline.h>
#include <psokiln/runtime/d3d12/api.h>

/// From the engine's own description to a pipeline that can be serialized. It needs no device.
namespace psokiln::d3d12 {

/// Direct3D cannot be asked what is in a root signature, so this takes the bytes that pRootSignature was created from.
/// They are empty if the shaders embed their own. All that the description points to is copied, except its CachedPSO.
[[nodiscard]] pso::Result<pso::NamedPipeline>
describe(std::string_view name, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& description, pso::Bytes rootSignature);
[[nodiscard]] pso::Result<pso::NamedPipeline>
describe(std::string_view name, const D3D12_COMPUTE_PIPELINE_STATE_DESC& description, pso::Bytes rootSignature);

} // namespace psokiln::d3d12
