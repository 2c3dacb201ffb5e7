#include "live/layer/hooks.h"

namespace psokiln::live {
namespace {

constexpr auto draw = [](const Commands& commands, auto next, auto...) {
    if (!commands.hidesDraws())
        next();
};

constexpr auto endLabel = [](Commands& commands, auto next) {
    if (!commands.labels.empty()) // It may have begun in another command buffer.
        commands.labels.pop_back();
    next();
};

void noteSubmitted(VkCommandBuffer buffer)
{
    if (const Commands* commands = allCommands().find(buffer))
        commands->submit();
}

// The headers may be older than shader objects.
using PFN_vkCmdBindShaders = void(VKAPI_PTR*)(VkCommandBuffer, std::uint32_t, const VkShaderStageFlagBits*,
                                              const void*);

void addPoolHooks(Hooks& hooks)
{
    KILN_HOOK(AllocateCommandBuffers, [](HookedDevice& device, auto next, const VkCommandBufferAllocateInfo* info,
                                         VkCommandBuffer* buffers) {
        const VkResult result = next();
        const std::scoped_lock lock(device.poolsMutex);
        for (VkCommandBuffer buffer : std::span(buffers, result == VK_SUCCESS ? info->commandBufferCount : 0)) {
            auto& commands = device.pools[info->commandPool][buffer] = std::make_unique<Commands>(device, buffer);
            allCommands().set(buffer, commands.get());
        }
        return result;
    });
    KILN_HOOK(
        FreeCommandBuffers, [](HookedDevice& device, auto next, VkCommandPool pool, std::uint32_t count, auto buffers) {
            for (const std::scoped_lock lock(device.poolsMutex); VkCommandBuffer buffer : std::span(buffers, count)) {
                allCommands().take(buffer);
                device.pools[pool].erase(buffer);
            }
            next();
        });
    KILN_HOOK(DestroyCommandPool, [](HookedDevice& device, auto next, VkCommandPool pool, auto) {
        std::unique_lock lock(device.poolsMutex);
        for (const auto& [buffer, commands] : device.pools[pool])
            allCommands().take(buffer);
        device.pools.erase(pool);
        lock.unlock();
        next();
    });
}

void addQueueHooks(Hooks& hooks)
{
    KILN_HOOK(QueueSubmit, [](HookedDevice&, auto next, std::uint32_t count, const VkSubmitInfo* submits, auto) {
        for (const VkSubmitInfo& submit : std::span(submits, count))
            std::for_each_n(submit.pCommandBuffers, submit.commandBufferCount, noteSubmitted);
        return next();
    });
    KILN_HOOK(QueueSubmit2, [](HookedDevice&, auto next, std::uint32_t count, const VkSubmitInfo2* submits, auto) {
        for (const VkSubmitInfo2& submit : std::span(submits, count)) {
            for (const auto& info : std::span(submit.pCommandBufferInfos, submit.commandBufferInfoCount))
                noteSubmitted(info.commandBuffer);
        }
        return next();
    });
    KILN_HOOK(QueuePresentKHR, [](HookedDevice& device, auto next, auto) {
        const VkResult result = next();
        device.guest->journal.notePresent();
        return result;
    });
}

} // namespace

void addCommandHooks(Hooks& hooks)
{
    addPoolHooks(hooks);
    addQueueHooks(hooks);
    KILN_HOOK(BeginCommandBuffer, [](Commands& commands, auto next, auto) {
        commands.begin();
        return next();
    });
    KILN_HOOK(CmdBindPipeline, [](Commands& commands, auto next, VkPipelineBindPoint point, VkPipeline pipeline) {
        next(point, commands.beforeBind(point, pipeline));
        commands.afterBind();
    });
    KILN_HOOK(CmdBindShaders, [](Commands& commands, auto next, std::uint32_t count, auto stages, auto) {
        if (count > 1 || *stages != VK_SHADER_STAGE_COMPUTE_BIT)
            commands.beforeBind(VK_PIPELINE_BIND_POINT_GRAPHICS, VK_NULL_HANDLE);
        next();
    });
    KILN_HOOK(CmdExecuteCommands, [](Commands& commands, auto next, std::uint32_t count, auto buffers) {
        for (VkCommandBuffer buffer : std::span(buffers, count)) {
            if (const Commands* secondary = allCommands().find(buffer))
                commands.execute(*secondary);
        }
        next();
    });

    KILN_HOOK(CmdBeginDebugUtilsLabelEXT, [](Commands& commands, auto next, const VkDebugUtilsLabelEXT* label) {
        commands.labels.emplace_back(label->pLabelName ? label->pLabelName : "");
        next();
    });
    KILN_HOOK(CmdDebugMarkerBeginEXT, [](Commands& commands, auto next, const VkDebugMarkerMarkerInfoEXT* marker) {
        commands.labels.emplace_back(marker->pMarkerName ? marker->pMarkerName : "");
        next();
    });
    KILN_HOOK(CmdEndDebugUtilsLabelEXT, endLabel);
    KILN_HOOK(CmdDebugMarkerEndEXT, endLabel);

    KILN_HOOK(CmdDraw, draw);
    KILN_HOOK(CmdDrawIndexed, draw);
    KILN_HOOK(CmdDrawIndirect, draw);
    KILN_HOOK(CmdDrawIndexedIndirect, draw);
    KILN_HOOK(CmdDrawIndirectCount, draw);
    KILN_HOOK(CmdDrawIndexedIndirectCount, draw);
    KILN_HOOK(CmdDrawIndirectByteCountEXT, draw);
    KILN_HOOK(CmdDrawMultiEXT, draw);
    KILN_HOOK(CmdDrawMultiIndexedEXT, draw);
    KILN_HOOK(CmdDrawMeshTasksEXT, draw);
    KILN_HOOK(CmdDrawMeshTasksIndirectEXT, draw);
    KILN_HOOK(CmdDrawMeshTasksIndirectCountEXT, draw);
}

} // namespace psokiln::live
