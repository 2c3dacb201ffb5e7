#pragma once

#include <psokiln/pso/pipeline.h>
#include <psokiln/runtime/d3d12/api.h>

namespace psokiln::d3d12 {

/// A pipeline as Direct3D 12 takes it, less the root signature. It owns or shares all that it points to, and copies are
/// cheap.
class Description {
public:
    /// Fails, naming the field, on state that these two structures have no member for.
    [[nodiscard]] static pso::Result<Description> of(pso::PipelineDescription pipeline);

    const pso::PipelineDescription& pipeline() const;
    /// The pipeline's kind says which of these is filled in.
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC& graphics() const;
    const D3D12_COMPUTE_PIPELINE_STATE_DESC& compute() const;

private:
    class Data;

    explicit Description(std::shared_ptr<const Data> data) : m_data(std::move(data)) {}

    std::shared_ptr<const Data> m_data;
};

} // namespace psokiln::d3d12
