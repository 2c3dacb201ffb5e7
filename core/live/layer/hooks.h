#pragma once

#include "live/layer/commands.h"

/// The device's functions that the layer steps into.
///
/// A hook is a lambda. It gets the HookedDevice or the Commands that the call is for, `next`, and the call's arguments
/// after its first. `next()` passes the call on, and with arguments passes on those instead.
namespace psokiln::live {

struct Hook {
    std::string name;
    PFN_vkVoidFunction function;
};
using Hooks = std::vector<Hook>;

void addObjectHooks(Hooks& hooks);
void addCommandHooks(Hooks& hooks);
void addDynamicStateHooks(Hooks& hooks);

/// Extensions give one function several names. Each is passed on under its own.
inline constexpr std::array<std::string_view, 4> suffixes{"", "KHR", "EXT", "AMD"};

template <typename Function, typename Body, int line, std::size_t suffix> struct Trampoline;

template <typename Result, typename Handle, typename... Arguments, typename Body, int line, std::size_t suffix>
struct Trampoline<Result(VKAPI_PTR*)(Handle, Arguments...), Body, line, suffix> {
    static inline std::size_t position = 0; ///< Among the hooks.

    static Result VKAPI_CALL call(Handle handle, Arguments... arguments)
    {
        constexpr bool isCommand = std::is_same_v<Handle, VkCommandBuffer>;
        Commands* commands = isCommand ? allCommands().find(handle) : nullptr;
        HookedDevice& device = commands ? commands->device : *allDevices().find(dispatchKeyOf(handle));
        const auto next = [&](auto... others) {
            const auto function = reinterpret_cast<decltype(&call)>(device.next[position]);
            if constexpr (sizeof...(others) == 0)
                return function(handle, arguments...);
            else
                return function(handle, others...);
        };
        if constexpr (isCommand)
            return commands ? Body()(*commands, next, arguments...) : next();
        else
            return device.guest ? Body()(device, next, arguments...) : next();
    }
};

template <typename Function, int line, typename Body> void addHook(Hooks& hooks, std::string_view name, Body /*body*/)
{
    if (name.ends_with("KHR") || name.ends_with("EXT"))
        name.remove_suffix(3);
    const auto add = [&]<std::size_t suffix>() {
        using Caller = Trampoline<Function, Body, line, suffix>;
        Caller::position = hooks.size();
        hooks.push_back(
            {std::string(name).append(suffixes[suffix]), reinterpret_cast<PFN_vkVoidFunction>(Caller::call)});
    };
    [&]<std::size_t... each>(std::index_sequence<each...>) {
        (add.template operator()<each>(), ...);
    }(std::make_index_sequence<suffixes.size()>());
}

} // namespace psokiln::live

/// The line tells apart the functions that share a body.
#define KILN_HOOK(name, ...) addHook<PFN_vk##name, __LINE__>(hooks, "vk" #name, __VA_ARGS__)
