#include "shader/vulkan_layout.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spirv_cross_c.h>

namespace psokiln {
namespace {

struct ResourceKind {
    spvc_resource_type resource;
    std::uint32_t descriptorType;
    std::uint32_t texelBufferType; // Where an image's dimension is "buffer".
};

constexpr ResourceKind resourceKinds[] = {
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, 0, 0}, {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, 1, 4},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, 2, 4},    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, 3, 5},
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, 6, 6},    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, 7, 7},
    {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, 10, 10},
};

std::span<const spvc_reflected_resource> resourcesOf(spvc_resources resources, spvc_resource_type type)
{
    const spvc_reflected_resource* list = nullptr;
    std::size_t count = 0;
    spvc_resources_get_resource_list_for_type(resources, type, &list, &count);
    return {list, count};
}

DescriptorBinding bindingOf(spvc_compiler compiler, const spvc_reflected_resource& resource, const ResourceKind& kind)
{
    const spvc_type type = spvc_compiler_get_type_handle(compiler, resource.type_id);
    const bool isTexelBuffer =
        kind.texelBufferType != kind.descriptorType && spvc_type_get_image_dimension(type) == SpvDimBuffer;
    return {
        spvc_compiler_get_decoration(compiler, resource.id, SpvDecorationDescriptorSet),
        spvc_compiler_get_decoration(compiler, resource.id, SpvDecorationBinding),
        isTexelBuffer ? kind.texelBufferType : kind.descriptorType,
        spvc_type_get_num_array_dimensions(type) > 0 ? spvc_type_get_array_dimension(type, 0) : 1,
    };
}

} // namespace

Result<> VulkanLayout::reflect(Bytes spirv)
{
    std::vector<SpvId> words(spirv.size() / 4);
    pso::ByteReader in(spirv);
    std::ranges::generate(words, [&] { return in.u32(); });

    spvc_context context = nullptr;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        throw std::bad_alloc();
    const std::unique_ptr<spvc_context_s, decltype(&spvc_context_destroy)> owner(context, spvc_context_destroy);
    spvc_parsed_ir parsed = nullptr;
    spvc_compiler compiler = nullptr;
    spvc_resources resources = nullptr;
    if (spvc_context_parse_spirv(context, words.data(), words.size(), &parsed) != SPVC_SUCCESS ||
        spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) !=
            SPVC_SUCCESS ||
        spvc_compiler_create_shader_resources(compiler, &resources) != SPVC_SUCCESS)
        return fail(Code::invalidRecipe,
                    fmt::format("Its bindings cannot be read: {}", spvc_context_get_last_error_string(context)));

    for (const ResourceKind& kind : resourceKinds) {
        for (const spvc_reflected_resource& resource : resourcesOf(resources, kind.resource)) {
            const DescriptorBinding found = bindingOf(compiler, resource, kind);
            const auto same = std::ranges::find_if(bindings, [&](const DescriptorBinding& each) {
                return each.set == found.set && each.binding == found.binding;
            });
            if (found.set >= maxDescriptorSets)
                return fail(Code::overLimit, fmt::format("It uses descriptor set {}; the last allowed is {}.",
                                                         found.set, maxDescriptorSets - 1));
            if (same == bindings.end())
                bindings.push_back(found);
            else if (same->type != found.type)
                return fail(
                    Code::invalidRecipe,
                    fmt::format(
                        "Set {}, binding {} is both a {} and a {}. HLSL's b, t, s and u registers need binding shifts.",
                        found.set, found.binding, descriptorTypeNames[same->type], descriptorTypeNames[found.type]));
        }
    }
    for (const spvc_reflected_resource& resource : resourcesOf(resources, SPVC_RESOURCE_TYPE_PUSH_CONSTANT)) {
        std::size_t size = 0;
        spvc_compiler_get_declared_struct_size(compiler, spvc_compiler_get_type_handle(compiler, resource.base_type_id),
                                               &size);
        pushConstantSize = std::max(pushConstantSize, static_cast<std::uint32_t>(size));
    }
    return {};
}

Blob VulkanLayout::encode() const
{
    using Json = nlohmann::json;
    constexpr std::uint32_t everyStage = 0x7fff'ffff;
    std::vector<DescriptorBinding> sorted = bindings;
    std::ranges::sort(sorted, {}, [](const DescriptorBinding& each) { return std::pair(each.set, each.binding); });
    Json layout{{"flags", 0}, {"setLayouts", Json::array()}, {"pushConstantRanges", Json::array()}};
    for (const DescriptorBinding& each : sorted) {
        while (layout["setLayouts"].size() <= each.set)
            layout["setLayouts"].push_back({{"flags", 0}, {"bindings", Json::array()}});
        layout["setLayouts"].back()["bindings"].push_back({{"binding", each.binding},
                                                           {"descriptorType", each.type},
                                                           {"descriptorCount", each.count},
                                                           {"stageFlags", everyStage}});
    }
    if (pushConstantSize > 0)
        layout["pushConstantRanges"].push_back({{"stageFlags", everyStage}, {"offset", 0}, {"size", pushConstantSize}});
    const std::string text = layout.dump();
    return {text.begin(), text.end()};
}

} // namespace psokiln
