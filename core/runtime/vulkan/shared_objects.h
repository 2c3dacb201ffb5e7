#pragma once

#include "runtime/object_cache.h"
#include "runtime/vulkan/gpu.h"
#include "runtime/vulkan/structure_json.h"

namespace psokiln::vulkan {

using Module = Owned<VkShaderModule>;

struct Pass : Owned<VkRenderPass> {
    using Owned::Owned;

    std::size_t subpassCount = 0;
};

struct Layout : Owned<VkPipelineLayout> {
    using Owned::Owned;

    std::vector<VkDescriptorSetLayout> sets;
};

/// What pipelines are made from, each made once from the bytes of its component.
class SharedObjects {
public:
    explicit SharedObjects(const Gpu& gpu) : m_gpu(gpu) {}

    std::shared_ptr<const Module> module(pso::Bytes spirv);
    /// No bytes give an empty layout.
    std::shared_ptr<const Layout> layout(pso::Bytes bindings);
    /// No bytes give null.
    std::shared_ptr<const Pass> pass(pso::Bytes description);

    void releaseUnused();

private:
    using Sampler = Owned<VkSampler>;
    using SetLayout = Owned<VkDescriptorSetLayout>;

    std::shared_ptr<const Sampler> sampler(const Json& json);
    std::shared_ptr<const SetLayout> setLayout(const Json& json);
    void require(std::string_view feature) const;
    /// Has the reader refuse the links that the device cannot take.
    void prepare(JsonReader& reader) const;

    const Gpu& m_gpu;
    runtime::ObjectCache<Module> m_modules;
    runtime::ObjectCache<Sampler> m_samplers;
    runtime::ObjectCache<SetLayout> m_setLayouts;
    runtime::ObjectCache<Layout> m_layouts;
    runtime::ObjectCache<Pass> m_passes;
};

} // namespace psokiln::vulkan
