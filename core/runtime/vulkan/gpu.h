#pragma once

#include "runtime/vulkan/features.h"
#include "runtime/vulkan/refusal.h"
#include "runtime/vulkan/terms.h"

#include <psokiln/runtime/vulkan/loader.h>

#include <set>

namespace psokiln::vulkan {

/// Throws unless the call succeeded. `what` is what it was to create.
void check(VkResult result, std::string_view what);

#define KILN_ENTRY_POINT_SINCE(name, version) \
    PFN_vk##name name = reinterpret_cast<PFN_vk##name>(find("vk" #name, version))
#define KILN_ENTRY_POINT(name) KILN_ENTRY_POINT_SINCE(name, VK_API_VERSION_1_0)

/// The device's functions. Those of extensions that it lacks are null.
struct EntryPoints {
    PFN_vkGetDeviceProcAddr getDeviceProcAddr;
    VkDevice device;
    std::uint32_t apiVersion; ///< The newest version that both the instance and the device have.

    /// Under its core name only from that version on: a driver may give one that the engine has no right to call.
    PFN_vkVoidFunction find(const std::string& name, std::uint32_t coreSince) const;

    KILN_ENTRY_POINT(CreateShaderModule);
    KILN_ENTRY_POINT(DestroyShaderModule);
    KILN_ENTRY_POINT(CreateSampler);
    KILN_ENTRY_POINT(DestroySampler);
    KILN_ENTRY_POINT(CreateDescriptorSetLayout);
    KILN_ENTRY_POINT(DestroyDescriptorSetLayout);
    KILN_ENTRY_POINT(CreatePipelineLayout);
    KILN_ENTRY_POINT(DestroyPipelineLayout);
    KILN_ENTRY_POINT(CreateRenderPass);
    KILN_ENTRY_POINT_SINCE(CreateRenderPass2, VK_API_VERSION_1_2);
    KILN_ENTRY_POINT(DestroyRenderPass);
    KILN_ENTRY_POINT(CreateGraphicsPipelines);
    KILN_ENTRY_POINT(CreateComputePipelines);
    KILN_ENTRY_POINT(DestroyPipeline);
    KILN_ENTRY_POINT(CreatePipelineCache);
    KILN_ENTRY_POINT(MergePipelineCaches);
    KILN_ENTRY_POINT(GetPipelineCacheData);
    KILN_ENTRY_POINT(DestroyPipelineCache);
    KILN_ENTRY_POINT(CmdBindPipeline);
    KILN_ENTRY_POINT(CmdSetLineWidth);
    KILN_ENTRY_POINT(CmdSetDepthBias);
    KILN_ENTRY_POINT(CmdSetBlendConstants);
    KILN_ENTRY_POINT(CmdSetDepthBounds);
    KILN_ENTRY_POINT(CmdSetStencilCompareMask);
    KILN_ENTRY_POINT(CmdSetStencilWriteMask);
    KILN_ENTRY_POINT(CmdSetStencilReference);
    KILN_ENTRY_POINT_SINCE(CmdSetCullMode, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetFrontFace, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetDepthTestEnable, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetDepthWriteEnable, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetDepthCompareOp, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetDepthBoundsTestEnable, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetStencilTestEnable, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetStencilOp, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT_SINCE(CmdSetDepthBiasEnable, VK_API_VERSION_1_3);
    KILN_ENTRY_POINT(CmdSetLogicOpEXT);
    PFN_vkCmdSetLineStippleEXT CmdSetLineStippleEXT =
        reinterpret_cast<PFN_vkCmdSetLineStippleEXT>(find("vkCmdSetLineStipple", vulkan14));
    KILN_ENTRY_POINT(CmdSetDepthClampEnableEXT);
    KILN_ENTRY_POINT(CmdSetPolygonModeEXT);
    KILN_ENTRY_POINT(CmdSetAlphaToCoverageEnableEXT);
    KILN_ENTRY_POINT(CmdSetLogicOpEnableEXT);
    KILN_ENTRY_POINT(CmdSetColorBlendEnableEXT);
    KILN_ENTRY_POINT(CmdSetColorBlendEquationEXT);
    KILN_ENTRY_POINT(CmdSetColorWriteMaskEXT);
    KILN_ENTRY_POINT(CmdSetConservativeRasterizationModeEXT);
    KILN_ENTRY_POINT(CmdSetDepthClipEnableEXT);
    KILN_ENTRY_POINT(CmdSetProvokingVertexModeEXT);
    KILN_ENTRY_POINT(CmdSetLineRasterizationModeEXT);
    KILN_ENTRY_POINT(CmdSetLineStippleEnableEXT);
};

#undef KILN_ENTRY_POINT
#undef KILN_ENTRY_POINT_SINCE

/// The engine's device: what it is, what it has enabled, and how to call it.
class Gpu {
public:
    Gpu(const Device& device, const Options& chosen);

    /// Of features and extensions by Vulkan's names, with spaces between, the first that is not enabled.
    std::string_view lacks(std::string_view names) const;
    bool has(std::string_view names) const { return lacks(names).empty(); }
    VkFormatProperties propertiesOf(VkFormat format) const;
    /// Why a structure of this type cannot be passed to the device. Empty if it can.
    std::string whyNoStructure(std::uint64_t type) const;
    const VkAllocationCallbacks* allocator() const { return m_allocator ? &*m_allocator : nullptr; }

    const EntryPoints vk;
    const Options options;
    pso::Driver driver;
    VkPhysicalDeviceLimits limits{};

private:
    VkPhysicalDevice m_physical;
    PFN_vkGetPhysicalDeviceFormatProperties m_getFormatProperties;
    std::set<std::string, std::less<>> m_enabled;
    std::optional<VkAllocationCallbacks> m_allocator;
};

/// A handle that is destroyed with its last user, and before the objects that it was made from.
template <typename Handle> struct Owned {
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned(const Gpu& owner, Destroy destroyer) : gpu(owner), destroy(destroyer) {}
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() { destroy(gpu.vk.device, handle, gpu.allocator()); }

    /// `what` names it in an error.
    void create(const auto& creator, const auto& info, std::string_view what)
    {
        check(creator(gpu.vk.device, &info, gpu.allocator(), &handle), what);
    }

    const Gpu& gpu;
    Destroy destroy;
    Handle handle = VK_NULL_HANDLE;
    std::vector<std::shared_ptr<const void>> parts;
};

} // namespace psokiln::vulkan
