#include "null_driver.h"

#include <QLibrary>

#include <deque>
#include <map>
#include <vulkan/vk_layer.h>

namespace psokiln::bench {
namespace {

/// Layers tell what a handle belongs to by the pointer that it starts with. Null starts a new family.
template <typename Handle> Handle newDispatchable(const void* relative = nullptr)
{
    static std::deque<const void*> objects;
    const void*& object = objects.emplace_back();
    object = relative ? *static_cast<const void* const*>(relative) : static_cast<const void*>(&object);
    return reinterpret_cast<Handle>(&object);
}

template <typename Handle> Handle newHandle()
{
    static std::atomic<std::uint64_t> next = 0x10000;
    return std::bit_cast<Handle>(next += 256);
}

PFN_vkVoidFunction driverFunction(const void* /*object*/, const char* name)
{
    const auto as = [](auto lambda) { return reinterpret_cast<PFN_vkVoidFunction>(+lambda); };
    const auto describe = [](const void*, VkPhysicalDeviceProperties* it) { *it = {VK_API_VERSION_1_1}; };
    static const std::map<std::string_view, PFN_vkVoidFunction> special{
        {"vkGetDeviceProcAddr", as(driverFunction)},
        {"vkCreateInstance", as([](const void*, const void*, VkInstance* made) {
             return *made = newDispatchable<VkInstance>(), VK_SUCCESS;
         })},
        {"vkCreateDevice", as([](const void*, const void*, const void*, VkDevice* made) {
             return *made = newDispatchable<VkDevice>(), VK_SUCCESS;
         })},
        {"vkGetPhysicalDeviceProperties", as(describe)},
        {"vkGetPhysicalDeviceFormatProperties",
         as([](const void*, VkFormat, VkFormatProperties* it) { *it = {~0U, ~0U, ~0U}; })},
        {"vkAllocateCommandBuffers", as([](VkDevice device, const void*, VkCommandBuffer* made) {
             return *made = newDispatchable<VkCommandBuffer>(device), VK_SUCCESS;
         })},
        {"vkCmdBindPipeline",
         as([](const void*, VkPipelineBindPoint, VkPipeline pipeline) { NullDevice::lastBound = pipeline; })},
        {"vkCreateGraphicsPipelines",
         as([](const void*, const void*, std::uint32_t, const void*, const void*, VkPipeline* made) {
             return NullDevice::lastCreated = *made = newHandle<VkPipeline>(), VK_SUCCESS;
         })}};
    if (special.contains(name))
        return special.at(name);
    if (std::string_view(name).starts_with("vkCreate"))
        return as(
            [](const void*, const void*, const void*, void** made) { return *made = newHandle<void*>(), VK_SUCCESS; });
    return as([] { return VK_SUCCESS; });
}

} // namespace

NullDevice::NullDevice(const Path& layer)
{
    const auto ofInstance = reinterpret_cast<PFN_vkGetInstanceProcAddr>(driverFunction);
    const auto ofDevice = reinterpret_cast<PFN_vkGetDeviceProcAddr>(driverFunction);
    VkNegotiateLayerInterface top{LAYER_NEGOTIATE_INTERFACE_STRUCT, nullptr, 2, ofInstance, ofDevice};
    QLibrary library(pathText(layer));
    if (const QFunctionPointer negotiate = library.resolve("vkNegotiateLoaderLayerInterfaceVersion")) {
        reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(negotiate)(&top);
    } else if (!layer.empty()) {
        top.pfnGetInstanceProcAddr =
            reinterpret_cast<PFN_vkGetInstanceProcAddr>(library.resolve("VK_LAYER_fossilize_GetInstanceProcAddr"));
        top.pfnGetDeviceProcAddr =
            reinterpret_cast<PFN_vkGetDeviceProcAddr>(library.resolve("VK_LAYER_fossilize_GetDeviceProcAddr"));
        if (!top.pfnGetInstanceProcAddr)
            throw std::runtime_error(library.errorString().toStdString());
    }
    m_getDeviceProcAddr = top.pfnGetDeviceProcAddr;
    const auto ask = [&](const char* name) { return top.pfnGetInstanceProcAddr(m_instance, name); };

    VkLayerInstanceLink instanceLink{nullptr, ofInstance};
    VkLayerInstanceCreateInfo instanceChain{
        VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&instanceLink}};
    static std::uint32_t version = 0; // Fossilize passes over what it has recorded of the same version.
    const VkApplicationInfo application{
        VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, "bench", ++version, "none", 1, VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &instanceChain, 0, &application};
    reinterpret_cast<PFN_vkCreateInstance>(ask("vkCreateInstance"))(&instance, nullptr, &m_instance);
    m_destroyInstance = reinterpret_cast<PFN_vkDestroyInstance>(ask("vkDestroyInstance"));

    VkLayerDeviceLink deviceLink{nullptr, ofInstance, ofDevice};
    VkLayerDeviceCreateInfo deviceChain{
        VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&deviceLink}};
    const VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &deviceChain};
    reinterpret_cast<PFN_vkCreateDevice>(ask("vkCreateDevice"))(newDispatchable<VkPhysicalDevice>(m_instance), &device,
                                                                nullptr, &handle);
    queue = newDispatchable<VkQueue>(handle);
}

NullDevice::~NullDevice()
{
    KILN_CALL(*this, DestroyDevice)(handle, nullptr);
    m_destroyInstance(m_instance, nullptr);
}

} // namespace psokiln::bench
