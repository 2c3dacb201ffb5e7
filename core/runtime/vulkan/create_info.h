#pragma once

#include "runtime/vulkan/fixed_function.h"
#include "runtime/vulkan/shared_objects.h"

namespace psokiln::vulkan {

/// The dynamic states that a pipeline was authored with.
std::vector<VkDynamicState> dynamicStatesOf(const PipelineState& state);

/// Gives those of a pipeline's own flags that change what is created. The rest say how the capturing program went about
/// it.
VkPipelineCreateFlags flagsOf(const PipelineState& state);

/// A pipeline as the driver takes it, with all that this points to.
class CreateInfo {
public:
    /// `dynamic` are all of its dynamic states.
    CreateInfo(const Gpu& gpu, SharedObjects& objects, const pso::PipelineDescription& description,
               std::vector<VkDynamicState> dynamic);

    VkResult create(VkPipelineCache cache, VkPipelineCreateFlags moreFlags, VkPipeline& pipeline) const;

    const std::shared_ptr<const Layout> layout;
    const std::shared_ptr<const Pass> pass;

private:
    void addStage(SharedObjects& objects, Stage stage, pso::Bytes spirv);
    const VkSpecializationInfo* specialization(const pso::State& metadata, const std::string& block);
    void describeGraphics();
    /// Gives it the flags and the chain that the pipeline's extras have for the block, and keeps it.
    template <typename Info> Info* finish(Info info, Slot slot, std::string_view block);

    const VkPipelineVertexInputStateCreateInfo* vertexInput();
    const VkPipelineInputAssemblyStateCreateInfo* inputAssembly();
    const VkPipelineTessellationStateCreateInfo* tessellation();
    const VkPipelineViewportStateCreateInfo* viewports();
    const VkPipelineRasterizationStateCreateInfo* rasterization();
    const VkPipelineMultisampleStateCreateInfo* multisampling();
    VkPipelineRenderingCreateInfo rendering();
    bool isDynamic(VkDynamicState state) const { return std::ranges::count(m_dynamic, state) > 0; }

    const Gpu& m_gpu;
    const PipelineState& m_state;
    const Fields m_get{m_state};
    const FixedFunction m_fixed{m_state};
    const std::vector<VkDynamicState> m_dynamic;
    Structures m_out{m_gpu};
    std::vector<VkPipelineShaderStageCreateInfo> m_stages;
    VkGraphicsPipelineCreateInfo m_graphics{};
};

} // namespace psokiln::vulkan
