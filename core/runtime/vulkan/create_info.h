#pragma once

#include "runtime/vulkan/shared_objects.h"
#include "runtime/vulkan/structure_state.h"

namespace psokiln::vulkan {

/// The dynamic states that a pipeline was authored with.
std::vector<VkDynamicState> dynamicStatesOf(const PipelineState& state);
/// Gives those of a pipeline's own flags that change what is created. The rest say how the capturing program went about
/// it.
VkPipelineCreateFlags flagsOf(const PipelineState& state);

/// A pipeline as the driver takes it, with all that this points to.
class FilledInfo {
public:
    /// `dynamic` are all of its dynamic states.
    FilledInfo(const Gpu& gpu, SharedObjects& objects, const pso::PipelineDescription& description,
               const LoadOptions& options, std::vector<VkDynamicState> dynamic);

    VkResult create(VkPipelineCache cache, VkPipelineCreateFlags moreFlags, VkPipeline& pipeline) const;

    const std::shared_ptr<const Layout> layout; ///< Null where it has the engine's own, like the next.
    const std::shared_ptr<const Pass> pass;
    VkGraphicsPipelineCreateInfo graphics{}; ///< Only one of these two is filled.
    VkComputePipelineCreateInfo compute{};

private:
    void addStage(StateReader& reader, SharedObjects& objects, const pso::PipelineDescription& description,
                  Stage stage);
    void finishGraphics(const Situation& situation, const LoadOptions& options);
    void finishSamples(const pso::PipelineDescription& description);
    void finishViewports(const Situation& situation);

    const Gpu& m_gpu;
    const std::vector<VkDynamicState> m_dynamic;
    VkPipelineDynamicStateCreateInfo m_dynamicInfo{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO};
    VkPipelineMultisampleStateCreateInfo m_samples{};
    VkPipelineViewportStateCreateInfo m_viewports{};
    JsonReader m_memory;
    std::vector<std::shared_ptr<const Module>> m_modules;
    std::vector<VkPipelineShaderStageCreateInfo> m_stages;
};

} // namespace psokiln::vulkan
