#include "live/layer/hooks.h"

namespace psokiln::live {
namespace {

std::uint64_t numberOf(auto handle)
{
    return std::bit_cast<std::uint64_t>(handle);
}

std::span<const VkPipelineShaderStageCreateInfo> stagesOf(const VkComputePipelineCreateInfo& info,
                                                          const Known& /*known*/)
{
    return {&info.stage, 1};
}

/// A library without shaders may have any pointer there.
std::span<const VkPipelineShaderStageCreateInfo> stagesOf(const VkGraphicsPipelineCreateInfo& info, const Known& known)
{
    const auto* library = vulkan::findLink<VkGraphicsPipelineLibraryCreateInfoEXT>(info);
    const bool hasOwn =
        library ? library->flags & (vulkan::Situation::geometry | vulkan::Situation::pixels)
                : !vulkan::findLink<VkPipelineLibraryCreateInfoKHR>(info) &&
                      !std::ranges::all_of(std::span(known.components).first(pso::stageCount), &Bytes::empty);
    return {info.pStages, hasOwn ? info.stageCount : 0};
}

/// Where a field is set at draw time, programs leave whatever was in memory, which would give another key in each run.
pso::Result<pso::OwningPipeline> withoutPlaceholders(const pso::NamedPipeline& described)
{
    const pso::OwningPipeline& pipeline = described.pipeline;
    pso::PipelineState state(pipeline.kind(), pipeline.api());
    std::vector<pso::State> groups;
    for (const pso::Slot slot : {pso::Slot::blend, pso::Slot::rasterizer, pso::Slot::depthStencil}) {
        if (pipeline.component(slot).empty())
            continue;
        KILN_TRY(state.group(slot), pso::State::decode(pipeline.component(slot)));
        for (const pso::Field* field : pso::fieldsOf(slot)) {
            if (const pso::Value& value = state.get(*field); value.dynamic && value.stored)
                state.set(*field, {.stored = true, .dynamic = true, .bits = field->defaultBits});
        }
        state.deriveImpliedSwitches();
        groups.push_back(std::move(state.group(slot)));
    }
    return pipeline.derive(groups);
}

/// Null if it cannot be described, which is counted.
template <typename Info> Known* record(Guest& guest, const Info& info, VkPipeline handle)
{
    const auto described =
        guest.describer.describe({}, info).and_then(withoutPlaceholders).and_then([](const pso::OwningPipeline& it) {
            return it.serialize(pso::SerializeFlags::none);
        });
    if (!described) {
        const std::string& message = described.error().message; // It starts with the pipeline's empty name.
        guest.journal.noteSkipped("A pipeline could not be described." + message.substr(message.find(':') + 1));
        return nullptr;
    }
    Known& known = guest.journal.add(*described);
    guest.pipelines.set(handle, &known);
    if constexpr (std::is_same_v<Info, VkGraphicsPipelineCreateInfo>) {
        const auto* wide = vulkan::findLink<vulkan::WideFlags>(info);
        if ((wide ? wide->flags : info.flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)
            guest.describer.note(handle, info);
    }
    for (const VkPipelineShaderStageCreateInfo& stage : stagesOf(info, known)) {
        if (const std::string name = guest.nameOfModule(numberOf(stage.module)); !name.empty())
            guest.journal.noteName(known.key, static_cast<std::uint8_t>(vulkan::stageOfBit(stage.stage).value()), name);
    }
    return &known;
}

constexpr auto createPipelines = [](HookedDevice& device, auto next, VkPipelineCache, std::uint32_t count,
                                    const auto* infos, auto, const VkPipeline* handles) {
    Guest& guest = *device.guest;
    const auto start = Journal::Clock::now();
    const VkResult result = next();
    const auto share =
        (Journal::Clock::now() - start) / std::max(count, 1U); // The driver does not say which took longest.
    for (std::uint32_t i = 0; i < count && guest.isHeard(); ++i) {
        if (!handles[i])
            continue;
        Known* known = record(guest, infos[i], handles[i]);
        guest.journal.noteCreation(known ? known->key : Key(), start + i * share, start + (i + 1) * share);
        // An edit from an earlier run has to be ready for the first bind, which may be recorded only once.
        if (known)
            guest.looks.meetWishFor(*known);
    }
    return result;
};

/// What is not recorded still takes its time, which may explain a hitch.
VkResult createUnrecorded(Journal& journal, auto next, std::uint32_t count, const char* why)
{
    const auto start = Journal::Clock::now();
    const VkResult result = next();
    journal.noteCreation({}, start, Journal::Clock::now());
    journal.noteSkipped(why, count);
    return result;
}

constexpr auto createObject = [](HookedDevice& device, auto next, const auto* info, auto, const auto* handle) {
    const VkResult result = next();
    if (result == VK_SUCCESS && device.guest->isHeard())
        device.guest->describer.note(*handle, *info);
    return result;
};

/// It forgets first, since another thread may get the same handle at once.
template <VkObjectType type>
constexpr auto destroyObject = [](HookedDevice& device, auto next, auto handle, auto) {
    device.guest->describer.forget(type, numberOf(handle));
    if constexpr (type == VK_OBJECT_TYPE_PIPELINE)
        device.guest->pipelines.take(handle);
    if constexpr (type == VK_OBJECT_TYPE_SHADER_MODULE)
        device.guest->nameModule(numberOf(handle), {});
    next();
};

void noteName(Guest& guest, VkObjectType type, std::uint64_t handle, const char* name)
{
    if (type == VK_OBJECT_TYPE_SHADER_MODULE)
        guest.nameModule(handle, name ? name : "");
    if (const Known* known = type == VK_OBJECT_TYPE_PIPELINE && name ? guest.pipelines.find(handle) : nullptr)
        guest.journal.noteName(known->key, News::Name::ofPipeline, name);
}

// The headers may be older than shader objects.
using PFN_vkCreateShaders = VkResult(VKAPI_PTR*)(VkDevice, std::uint32_t, const void*, const void*, void*);

} // namespace

void addObjectHooks(Hooks& hooks)
{
    KILN_HOOK(CreateShaderModule, createObject);
    KILN_HOOK(CreateSampler, createObject);
    KILN_HOOK(CreateDescriptorSetLayout, createObject);
    KILN_HOOK(CreatePipelineLayout, createObject);
    KILN_HOOK(CreateRenderPass, createObject);
    KILN_HOOK(CreateRenderPass2, createObject);
    KILN_HOOK(CreateGraphicsPipelines, createPipelines);
    KILN_HOOK(CreateComputePipelines, createPipelines);
    KILN_HOOK(DestroyShaderModule, destroyObject<VK_OBJECT_TYPE_SHADER_MODULE>);
    KILN_HOOK(DestroySampler, destroyObject<VK_OBJECT_TYPE_SAMPLER>);
    KILN_HOOK(DestroyDescriptorSetLayout, destroyObject<VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT>);
    KILN_HOOK(DestroyPipelineLayout, destroyObject<VK_OBJECT_TYPE_PIPELINE_LAYOUT>);
    KILN_HOOK(DestroyRenderPass, destroyObject<VK_OBJECT_TYPE_RENDER_PASS>);
    KILN_HOOK(DestroyPipeline, destroyObject<VK_OBJECT_TYPE_PIPELINE>);

    KILN_HOOK(
        CreateRayTracingPipelinesKHR, [](HookedDevice& device, auto next, auto, auto, std::uint32_t count, auto...) {
            return createUnrecorded(device.guest->journal, next, count, "Ray-tracing pipelines are not recorded.");
        });
    KILN_HOOK(CreateShaders, [](HookedDevice& device, auto next, std::uint32_t count, auto...) {
        return createUnrecorded(device.guest->journal, next, count,
                                "Shader objects are no pipelines, and are not recorded.");
    });

    KILN_HOOK(SetDebugUtilsObjectNameEXT, [](HookedDevice& device, auto next, const auto* info) {
        noteName(*device.guest, info->objectType, info->objectHandle, info->pObjectName);
        return next();
    });
    KILN_HOOK(DebugMarkerSetObjectNameEXT, [](HookedDevice& device, auto next, const auto* info) {
        // The older extension has the same numbers for these types.
        noteName(*device.guest, static_cast<VkObjectType>(info->objectType), info->object, info->pObjectName);
        return next();
    });
}

} // namespace psokiln::live
