#include "live/layer/dispatch.h"

#include "base/lists.h"
#include "live/layer/hooks.h"

#include <cstdlib>
#include <vulkan/vk_layer.h>

namespace psokiln::live {
namespace {

struct HookedInstance {
    VkInstance handle = VK_NULL_HANDLE;
    PFN_vkGetInstanceProcAddr getProcAddr = nullptr;
    std::uint32_t apiVersion = VK_API_VERSION_1_0;
    News::Program program;
    PFN_vkDestroyInstance destroy = nullptr; // Asked for later, the loader gives that of the first layer.

    template <typename Function> Function find(const char* name) const
    {
        return reinterpret_cast<Function>(getProcAddr(handle, name));
    }
};

HandleTable<HookedInstance, 4>& allInstances()
{
    static auto& table = *new HandleTable<HookedInstance, 4>;
    return table;
}

const Hooks& allHooks()
{
    static const Hooks& all = *[] {
        auto* hooks = new Hooks;
        for (const auto add : {addObjectHooks, addCommandHooks, addDynamicStateHooks})
            add(*hooks);
        return hooks;
    }();
    return all;
}

/// These belong to an extension of the instance, so some loaders ask that for them, whatever the device.
bool isOfInstance(std::string_view name)
{
    return name.find("DebugUtils") != std::string_view::npos;
}

/// Gives the loader's link to the next layer, and moves it on for that layer.
template <typename LoaderInfo> auto takeLink(const void* chain, VkStructureType type)
{
    auto* info = const_cast<LoaderInfo*>(static_cast<const LoaderInfo*>(chain));
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO)
        info = const_cast<LoaderInfo*>(static_cast<const LoaderInfo*>(info->pNext));
    return *std::exchange(info->u.pLayerInfo, info->u.pLayerInfo->pNext);
}

/// The game's request for a device, with the features that an edit may need. Those change nothing by themselves.
class WiderRequest {
public:
    WiderRequest(const VkDeviceCreateInfo& asked, const VkPhysicalDeviceFeatures& offered) : info(asked)
    {
        // The game's structures may be read-only, so only the first of them can be replaced.
        m_lastOwn = reinterpret_cast<VkBaseInStructure*>(&info);
        while (m_lastOwn->pNext && m_lastOwn->pNext->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            m_lastOwn = const_cast<VkBaseInStructure*>(m_lastOwn->pNext);
        const VkBaseInStructure* chained = m_gamesFirst = m_lastOwn->pNext;
        while (chained && chained->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
            chained = chained->pNext;
        if (!chained) {
            m_features.features = asked.pEnabledFeatures ? *asked.pEnabledFeatures : VkPhysicalDeviceFeatures();
            info.pEnabledFeatures = &m_features.features;
        } else if (chained == m_gamesFirst) {
            m_features = *reinterpret_cast<const VkPhysicalDeviceFeatures2*>(chained);
            m_lastOwn->pNext = reinterpret_cast<const VkBaseInStructure*>(&m_features);
        }
        using Features = VkPhysicalDeviceFeatures;
        for (const auto feature :
             {&Features::fillModeNonSolid, &Features::independentBlend, &Features::logicOp, &Features::depthClamp,
              &Features::depthBiasClamp, &Features::depthBounds, &Features::wideLines})
            m_features.features.*feature |= offered.*feature;
    }
    WiderRequest(const WiderRequest&) = delete;
    WiderRequest& operator=(const WiderRequest&) = delete;
    ~WiderRequest() { m_lastOwn->pNext = m_gamesFirst; }

    VkDeviceCreateInfo info;

private:
    VkPhysicalDeviceFeatures2 m_features{};
    VkBaseInStructure* m_lastOwn;
    const VkBaseInStructure* m_gamesFirst;
};

VKAPI_ATTR VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                              VkInstance* handle)
{
    auto instance = std::make_unique<HookedInstance>();
    instance->getProcAddr =
        takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
            .pfnNextGetInstanceProcAddr;
    const VkResult result = instance->find<PFN_vkCreateInstance>("vkCreateInstance")(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    instance->handle = *handle;
    instance->destroy = instance->find<PFN_vkDestroyInstance>("vkDestroyInstance");
    if (const VkApplicationInfo* application = info->pApplicationInfo) {
        instance->apiVersion = application->apiVersion;
        instance->program = {application->pApplicationName ? application->pApplicationName : "",
                             application->pEngineName ? application->pEngineName : ""};
    }
    allInstances().set(dispatchKeyOf(*handle), instance.release());
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroyInstance(VkInstance handle, const VkAllocationCallbacks* allocator)
{
    const std::unique_ptr<HookedInstance> instance(allInstances().take(dispatchKeyOf(handle)));
    instance->destroy(handle, allocator);
}

/// For the many programs that end without destroying their device.
void finishAll()
{
    allDevices().forEach([](const HookedDevice& device) {
        if (device.guest)
            device.guest->finish();
    });
}

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* asked,
                                            const VkAllocationCallbacks* allocator, VkDevice* handle)
{
    const HookedInstance& instance = *allInstances().find(dispatchKeyOf(physical));
    const VkLayerDeviceLink link =
        takeLink<VkLayerDeviceCreateInfo>(asked->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const char* address = std::getenv(addressVariable);
    std::optional<Socket> socket = address ? Socket::connect(address) : std::nullopt;
    VkPhysicalDeviceFeatures offered{};
    if (socket)
        instance.find<PFN_vkGetPhysicalDeviceFeatures>("vkGetPhysicalDeviceFeatures")(physical, &offered);
    const WiderRequest request(*asked, offered);
    const auto create =
        reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
    const VkResult result = create(physical, &request.info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    auto device = std::make_unique<HookedDevice>();
    device->getProcAddr = link.pfnNextGetDeviceProcAddr;
    device->next =
        mapped(allHooks(), [&](const Hook& hook) { return device->getProcAddr(*handle, hook.name.c_str()); });
    const vulkan::Device below{instance.getProcAddr, instance.handle, instance.apiVersion, physical, *handle,
                               &request.info,        nullptr,         device->getProcAddr};
    if (auto loader = socket ? vulkan::Loader::create(below) : pso::fail(pso::ErrorCode::notFound, {})) {
        device->guest = std::make_unique<Guest>(std::move(*socket), instance.program, below, std::move(*loader));
        [[maybe_unused]] static const int registered = std::atexit(finishAll);
    }
    allDevices().set(dispatchKeyOf(*handle), device.release());
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroyDevice(VkDevice handle, const VkAllocationCallbacks* allocator)
{
    std::unique_ptr<HookedDevice> device(allDevices().take(dispatchKeyOf(handle)));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDevice>(device->getProcAddr(handle, "vkDestroyDevice"));
    for (const auto& [pool, buffers] : device->pools) {
        for (const auto& [buffer, commands] : buffers)
            allCommands().take(buffer);
    }
    device.reset(); // Its twins have to go before the device.
    destroy(handle, allocator);
}

/// Those that the layer has whether or not it records. Null for any other.
PFN_vkVoidFunction ownFunction(std::string_view name)
{
    const auto as = [](auto function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    return name == "vkGetInstanceProcAddr" ? as(getInstanceProcAddr)
           : name == "vkGetDeviceProcAddr" ? as(getDeviceProcAddr)
           : name == "vkCreateInstance"    ? as(createInstance)
           : name == "vkDestroyInstance"   ? as(destroyInstance)
           : name == "vkCreateDevice"      ? as(createDevice)
           : name == "vkDestroyDevice"     ? as(destroyDevice)
                                           : nullptr;
}

PFN_vkVoidFunction hookOr(PFN_vkVoidFunction next, std::string_view name)
{
    const Hook* hook = next ? findIn(allHooks(), name, &Hook::name) : nullptr;
    return hook ? hook->function : next;
}

} // namespace

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getInstanceProcAddr(VkInstance instance, const char* name)
{
    if (const PFN_vkVoidFunction own = ownFunction(name); own || !instance)
        return own;
    const auto next = allInstances().find(dispatchKeyOf(instance))->find<PFN_vkVoidFunction>(name);
    return isOfInstance(name) ? hookOr(next, name) : next;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice device, const char* name)
{
    const HookedDevice& hooked = *allDevices().find(dispatchKeyOf(device));
    const PFN_vkVoidFunction next = hooked.getProcAddr(device, name);
    if (const PFN_vkVoidFunction own = ownFunction(name);
        own && (next || name == std::string_view("vkGetDeviceProcAddr")))
        return own;
    return hooked.guest ? hookOr(next, name) : next;
}

} // namespace psokiln::live
