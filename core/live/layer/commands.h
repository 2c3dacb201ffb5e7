#pragma once

#include "live/layer/guest.h"

namespace psokiln::live {

struct Commands;

/// A device of the game's.
struct HookedDevice {
    PFN_vkGetDeviceProcAddr getProcAddr = nullptr;
    std::vector<PFN_vkVoidFunction> next; ///< The next layer's function, for each hook.
    std::unique_ptr<Guest> guest;         ///< Null if no recorder listens.
    std::mutex poolsMutex;
    std::map<VkCommandPool, std::map<VkCommandBuffer, std::unique_ptr<Commands>>> pools;
};

/// A command buffer of a device that is being recorded. Vulkan lets only one thread record into it, so it has no lock.
struct alignas(64) Commands { // Threads that record into neighbours must not share a cache line.
    Commands(HookedDevice& owner, VkCommandBuffer buffer) : device(owner), handle(buffer) {}

    void begin();
    /// Gives the pipeline to bind in its place. Call afterBind() once that is done.
    VkPipeline beforeBind(VkPipelineBindPoint point, VkPipeline pipeline);
    void afterBind() const { override(m_setByGame); }
    /// The game has set a dynamic state, and `values` has been brought up to date.
    void afterSet(VkDynamicState state);
    bool hidesDraws() const { return m_look && m_look->isHidden; }
    void execute(const Commands& secondary);
    void submit() const;

    HookedDevice& device;
    VkCommandBuffer handle;
    std::vector<std::string> labels;
    vulkan::FixedFunction values; ///< As the game has set them.

private:
    void override(vulkan::VariantStates::Set states) const;

    std::vector<Bind> m_binds;
    std::vector<std::pair<Known*, std::string>> m_labelled;
    const Look* m_look = nullptr; // That of the graphics pipeline that is bound.
    vulkan::VariantStates::Set m_setByGame = 0;
};

// They are never destroyed, since a game's threads may outlive its static objects.
HandleTable<HookedDevice, 4>& allDevices();
HandleTable<Commands, 12>& allCommands();

/// The loader starts each of these objects with a pointer that is the same for all that belong to one instance or
/// device.
inline const void* dispatchKeyOf(const void* object)
{
    return *static_cast<const void* const*>(object);
}

} // namespace psokiln::live
