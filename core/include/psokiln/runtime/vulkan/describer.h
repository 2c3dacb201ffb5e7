#pragma once

#include <psokiln/pso/pipeline.h>

#include <vulkan/vulkan_core.h>

namespace psokiln::vulkan {

/// Turns the engine's own create infos into pipelines that can be serialized. It calls no Vulkan function, and is safe
/// to use from several threads. docs/engine.md is the guide.
class Describer {
public:
    Describer();
    Describer(Describer&&) noexcept;
    Describer& operator=(Describer&&) noexcept;
    ~Describer();

    /// Vulkan cannot be asked what is behind a handle, so note each object as it is created. All that it points to is
    /// copied, and the object may then be destroyed at any time. What is wrong with it shows in describe().
    void note(VkShaderModule module, const VkShaderModuleCreateInfo& info);
    void note(VkSampler immutableSampler, const VkSamplerCreateInfo& info);
    void note(VkDescriptorSetLayout setLayout, const VkDescriptorSetLayoutCreateInfo& info);
    void note(VkPipelineLayout layout, const VkPipelineLayoutCreateInfo& info);
    void note(VkRenderPass pass, const VkRenderPassCreateInfo& info);
    void note(VkRenderPass pass, const VkRenderPassCreateInfo2& info);
    /// A pipeline that links libraries is described whole, with all that they give it.
    void note(VkPipeline library, const VkGraphicsPipelineCreateInfo& info);

    /// Lets go of the copy of a module's code, which is otherwise kept until its handle is noted again.
    void forget(VkShaderModule module);
    /// The same for any kind of object.
    void forget(VkObjectType type, std::uint64_t handle);

    /// It follows no pointer that Vulkan would ignore. A structure that it does not know is ErrorCode::unsupported.
    [[nodiscard]] pso::Result<pso::NamedPipeline> describe(std::string_view name,
                                                           const VkGraphicsPipelineCreateInfo& info) const;
    [[nodiscard]] pso::Result<pso::NamedPipeline> describe(std::string_view name,
                                                           const VkComputePipelineCreateInfo& info) const;

private:
    class Objects;
    std::unique_ptr<Objects> m_objects;
};

} // namespace psokiln::vulkan
