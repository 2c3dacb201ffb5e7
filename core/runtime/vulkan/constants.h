#pragma once

#include <psokiln/pso/pipeline_state.h>

#include <map>
#include <vulkan/vulkan_core.h>

namespace psokiln::vulkan {

/// A stage's specialization constants: the bytes of each, by its id.
using Constants = std::map<std::uint32_t, pso::Blob>;

pso::Result<Constants> constantsOf(const pso::PipelineState& state, pso::Stage stage);
void setConstants(pso::PipelineState& state, pso::Stage stage, const Constants& constants);

/// Throws Refusal if a driver would read past the data.
void checkConstants(const VkSpecializationInfo* constants, pso::Stage stage);

} // namespace psokiln::vulkan
