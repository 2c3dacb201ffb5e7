#include "runtime/vulkan/shared_objects.h"

#include "runtime/vulkan/render_pass.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace psokiln::vulkan {
namespace {

pso::ContentId idOfJson(const Json& json)
{
    return pso::contentId(pso::asBytes(json.dump()));
}

/// What `make` gives, with the slot named in any error.
auto forSlot(Slot slot, const auto& make)
try {
    return make();
} catch (const Refusal& refusal) {
    throw Refusal(refusal.code, fmt::format("Slot {} cannot be used. {}", name(slot), refusal.what()), slot);
}

} // namespace

void SharedObjects::require(std::string_view feature) const
{
    if (!m_gpu.has(feature) && !m_gpu.options.leavesOutUnsupported)
        throw Refusal(pso::ErrorCode::unsupported,
                      fmt::format("It needs {}, which the device has not enabled.", feature));
}

void SharedObjects::prepare(JsonReader& reader) const
{
    reader.takesLink = [this](std::uint64_t type) {
        const std::string whyNot = m_gpu.whyNoStructure(type);
        if (!whyNot.empty() && !m_gpu.options.leavesOutUnsupported)
            throw Refusal(pso::ErrorCode::unsupported, whyNot);
        return whyNot.empty();
    };
}

std::shared_ptr<const Module> SharedObjects::module(pso::Bytes spirv)
{
    return m_modules.get(pso::contentId(spirv), [&] {
        // A compressed archive aligns nothing, not even what it stores as it is.
        std::vector<std::uint32_t> aligned;
        const void* code = spirv.data();
        if (reinterpret_cast<std::uintptr_t>(code) % alignof(std::uint32_t) != 0) {
            aligned.resize(spirv.size() / sizeof(std::uint32_t) + 1);
            code = std::memcpy(aligned.data(), code, spirv.size());
        }
        const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = spirv.size(),
                                            .pCode = static_cast<const std::uint32_t*>(code)};
        auto made = std::make_shared<Module>(m_gpu, m_gpu.vk.DestroyShaderModule);
        made->create(m_gpu.vk.CreateShaderModule, info, "a shader");
        return made;
    });
}

std::shared_ptr<const SharedObjects::Sampler> SharedObjects::sampler(const Json& json)
{
    return m_samplers.get(idOfJson(json), [&] {
        JsonReader reader;
        prepare(reader);
        const auto& info = reader.read<VkSamplerCreateInfo>(json);
        if (info.anisotropyEnable)
            require("samplerAnisotropy");
        auto made = std::make_shared<Sampler>(m_gpu, m_gpu.vk.DestroySampler);
        made->create(m_gpu.vk.CreateSampler, info, "a sampler");
        return made;
    });
}

std::shared_ptr<const SharedObjects::SetLayout> SharedObjects::setLayout(const Json& json)
{
    return m_setLayouts.get(idOfJson(json), [&] {
        auto made = std::make_shared<SetLayout>(m_gpu, m_gpu.vk.DestroyDescriptorSetLayout);
        JsonReader reader;
        prepare(reader);
        reader.create = [&](const Json& description) {
            const auto used = sampler(description);
            made->parts.push_back(used);
            return std::bit_cast<std::uint64_t>(used->handle);
        };
        const auto& info = reader.read<VkDescriptorSetLayoutCreateInfo>(json);
        if (const auto* flags = findLink<VkDescriptorSetLayoutBindingFlagsCreateInfo>(info))
            requireLength(flags->bindingCount, info.bindingCount, "binding flags");
        if (std::ranges::count(std::span(info.pBindings, info.bindingCount),
                               VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
                               &VkDescriptorSetLayoutBinding::descriptorType))
            require("VK_KHR_acceleration_structure");
        if (info.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR)
            require("VK_KHR_push_descriptor");
        if (info.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT)
            require("VK_EXT_descriptor_buffer");
        made->create(m_gpu.vk.CreateDescriptorSetLayout, info, "a set layout");
        return made;
    });
}

std::shared_ptr<const Layout> SharedObjects::layout(pso::Bytes bindings)
{
    const auto make = [&] {
        const Json json = bindings.empty() ? Json() : parse(pso::asText(bindings));
        auto made = std::make_shared<Layout>(m_gpu, m_gpu.vk.DestroyPipelineLayout);
        JsonReader reader;
        prepare(reader);
        VkPipelineLayoutCreateInfo info{};
        reader.create = [&](const Json& set) {
            // A library with independent sets leaves out those of the others. The flags are read before the sets.
            const bool isLeftOut = set.is_null() && info.flags & VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT;
            const auto used = isLeftOut ? nullptr : setLayout(set);
            made->parts.push_back(used);
            return std::bit_cast<std::uint64_t>(made->sets.emplace_back(used ? used->handle : VK_NULL_HANDLE));
        };
        reader.read(structureOf<VkPipelineLayoutCreateInfo>(), json, &info);
        if (made->sets.size() > m_gpu.limits.maxBoundDescriptorSets)
            throw Refusal(pso::ErrorCode::unsupported,
                          fmt::format("It has {} descriptor sets, and the device takes {}.", made->sets.size(),
                                      m_gpu.limits.maxBoundDescriptorSets));
        for (const VkPushConstantRange& range : std::span(info.pPushConstantRanges, info.pushConstantRangeCount)) {
            if (!pso::fits(range.offset, range.size, m_gpu.limits.maxPushConstantsSize) &&
                !m_gpu.options.leavesOutUnsupported)
                throw Refusal(pso::ErrorCode::unsupported,
                              fmt::format("Its push constants need more than the device's {} bytes.",
                                          m_gpu.limits.maxPushConstantsSize));
        }
        made->create(m_gpu.vk.CreatePipelineLayout, info, "a layout");
        return made;
    };
    return m_layouts.get(pso::contentId(bindings), [&] { return forSlot(Slot::bindings, make); });
}

std::shared_ptr<const Pass> SharedObjects::pass(pso::Bytes description)
{
    const auto make = [&] {
        auto made = std::make_shared<Pass>(m_gpu, m_gpu.vk.DestroyRenderPass);
        JsonReader reader;
        prepare(reader);
        const PassInfo info = decodePass(description, reader);
        made->subpassCount = subpassesOf(info).size();
        if (const auto* first = std::get_if<const VkRenderPassCreateInfo*>(&info))
            made->create(m_gpu.vk.CreateRenderPass, **first, "a render pass");
        else if (m_gpu.has("VK_KHR_create_renderpass2"))
            made->create(m_gpu.vk.CreateRenderPass2, *std::get<const VkRenderPassCreateInfo2*>(info), "a render pass");
        else
            throw Refusal(pso::ErrorCode::unsupported, "It needs Vulkan 1.2, or VK_KHR_create_renderpass2.");
        return made;
    };
    return description.empty() ? nullptr
                               : m_passes.get(pso::contentId(description), [&] { return forSlot(Slot::pass, make); });
}

void SharedObjects::releaseUnused()
{
    m_modules.releaseUnused();
    m_passes.releaseUnused();
    m_layouts.releaseUnused(); // Each of these frees the next.
    m_setLayouts.releaseUnused();
    m_samplers.releaseUnused();
}

} // namespace psokiln::vulkan
