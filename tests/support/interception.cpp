#include "support/interception.h"

#include <utility>

namespace psokiln::test {

struct Intercepted {
    static inline Interception* active = nullptr;
    template <typename Function> static inline Function real = nullptr;

    static auto timed(std::chrono::duration<double>& total, const auto& work)
    {
        const auto start = std::chrono::steady_clock::now();
        auto result = work();
        total += std::chrono::steady_clock::now() - start;
        return result;
    }

    template <typename Info, typename Handle>
    static VkResult VKAPI_CALL createObject(VkDevice device, const Info* info, const VkAllocationCallbacks* memory,
                                            Handle* made)
    {
        const VkResult result = timed(
            active->inDriver, [&] { return real<decltype(&createObject<Info, Handle>)>(device, info, memory, made); });
        return timed(active->describing, [&] {
            if (!active->name.empty())
                active->m_describer.note(*made, *info);
            return result;
        });
    }

    template <typename Info>
    static VkResult VKAPI_CALL createPipeline(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                              const Info* info, const VkAllocationCallbacks* memory, VkPipeline* made)
    {
        const auto add = [](const pso::NamedPipeline& it) { return active->writer.add(it); };
        if (!active->name.empty())
            active->outcome = timed(active->describing,
                                    [&] { return active->m_describer.describe(active->name, *info).and_then(add); });
        return timed(active->inDriver,
                     [&] { return real<decltype(&createPipeline<Info>)>(device, cache, count, info, memory, made); });
    }

    static PFN_vkVoidFunction VKAPI_CALL deviceFunction(VkDevice device, const char* name)
    {
        PFN_vkVoidFunction found = active->m_deviceFunctions(device, name);
        const auto intercept = [&]<typename Function>(std::string_view wanted, Function own) {
            if (found && wanted == name)
                real<Function> =
                    reinterpret_cast<Function>(std::exchange(found, reinterpret_cast<PFN_vkVoidFunction>(own)));
        };
        intercept("vkCreateShaderModule", createObject<VkShaderModuleCreateInfo, VkShaderModule>);
        intercept("vkCreateSampler", createObject<VkSamplerCreateInfo, VkSampler>);
        intercept("vkCreateDescriptorSetLayout", createObject<VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout>);
        intercept("vkCreatePipelineLayout", createObject<VkPipelineLayoutCreateInfo, VkPipelineLayout>);
        intercept("vkCreateRenderPass", createObject<VkRenderPassCreateInfo, VkRenderPass>);
        intercept("vkCreateRenderPass2", createObject<VkRenderPassCreateInfo2, VkRenderPass>);
        intercept("vkCreateGraphicsPipelines", createPipeline<VkGraphicsPipelineCreateInfo>);
        intercept("vkCreateComputePipelines", createPipeline<VkComputePipelineCreateInfo>);
        return found;
    }

    static PFN_vkVoidFunction instanceFunction(VkInstance instance, const char* name)
    {
        if (std::string_view(name) != "vkGetDeviceProcAddr")
            return active->m_system(instance, name);
        active->m_deviceFunctions = reinterpret_cast<PFN_vkGetDeviceProcAddr>(active->m_system(instance, name));
        return reinterpret_cast<PFN_vkVoidFunction>(deviceFunction);
    }
};

Interception::Interception(PFN_vkGetInstanceProcAddr system) : m_system(system)
{
    Intercepted::active = this;
}

Interception::~Interception()
{
    Intercepted::active = nullptr;
}

PFN_vkVoidFunction Interception::entryPoints(VkInstance instance, const char* name)
{
    return Intercepted::instanceFunction(instance, name);
}

} // namespace psokiln::test
