#include "runtime/vulkan/structure_members.h"

#include <cstring>
#include <fmt/format.h>

namespace psokiln::vulkan {
namespace {

const StructureTable& structureTable()
{
    static const StructureTable table;
    return table;
}

/// Those with structures that the table lacks, by their numbers in Vulkan's registry.
constexpr std::pair<std::uint64_t, std::string_view> otherExtensions[] = {
    {100, "VK_EXT_discard_rectangles"},
    {136, "VK_EXT_descriptor_heap"},
    {144, "VK_EXT_sample_locations"},
    {157, "VK_KHR_sampler_ycbcr_conversion"},
    {219, "VK_EXT_fragment_density_map"},
    {227, "the attachments of VK_KHR_fragment_shading_rate"},
    {233, "VK_KHR_dynamic_rendering_local_read"},
    {284, "VK_EXT_depth_bias_control"},
    {291, "the linking of VK_KHR_pipeline_library"},
    {377, "VK_EXT_multisampled_render_to_single_sampled"},
    {459, "VK_EXT_subpass_merge_feedback"},
    {463, "VK_EXT_shader_module_identifier"},
    {583, "VK_EXT_depth_clamp_control"},
};

} // namespace

bool Member::isIndexed() const
{
    return isSequence() && !leadingFields().empty() && leadingFields().front()->type != pso::FieldType::text;
}

const std::vector<const pso::Field*>& Member::leadingFields() const
{
    return type == Type::structure && fields.empty() ? structure->members.front().fields : fields;
}

const pso::Field* Member::fieldAt(int index) const
{
    return index < std::ssize(fields) ? fields[static_cast<std::size_t>(index)] : nullptr;
}

const std::byte* Member::itemsIn(const void* owner) const
{
    const std::byte* inOwner = static_cast<const std::byte*>(owner) + offset;
    const std::byte* items = inOwner;
    if (shape == Shape::pointer || shape == Shape::list)
        std::memcpy(static_cast<void*>(&items), inOwner, sizeof(void*));
    return items;
}

Member&& Member::in(std::string_view fieldPattern) &&
{
    for (int i = 0; i < pso::fieldCount(fieldPattern); ++i)
        fields.push_back(&pso::field(fieldPattern, i));
    return std::move(*this);
}

Member&& Member::countedBy(std::string_view fieldPath) &&
{
    lengthField = &pso::field(fieldPath);
    return std::move(*this);
}

Member&& Member::ofFace(int index) &&
{
    face = index;
    return std::move(*this);
}

Member&& Member::implied() &&
{
    isImplied = true;
    return std::move(*this);
}

Member&& Member::alwaysListed() &&
{
    isAlwaysListed = true;
    return std::move(*this);
}

Member&& Member::usedIf(Condition condition) &&
{
    isUsed = condition;
    return std::move(*this);
}

const Structure* Structure::link(std::uint64_t linkType) const
{
    const auto found =
        std::ranges::find(links, linkType, [](const Structure* it) { return static_cast<std::uint64_t>(*it->type); });
    return found == links.end() ? nullptr : *found;
}

const Structure& structureWithKey(const void* key)
{
    return structureTable().all.at(key);
}

const Structure* structureOfType(std::uint64_t type)
{
    for (const auto& [key, structure] : structureTable().all) {
        if (structure.type && static_cast<std::uint64_t>(*structure.type) == type)
            return &structure;
    }
    return nullptr;
}

std::string nameOfUnknown(std::uint64_t type)
{
    const std::uint64_t extension = type / 1000 - 999'999; // Each has a thousand numbers, from a thousand million on.
    const auto* found =
        std::ranges::find(otherExtensions, extension, &std::pair<std::uint64_t, std::string_view>::first);
    return found != std::end(otherExtensions) ? std::string(found->second)
                                              : fmt::format("a Vulkan structure of type {}", type);
}

} // namespace psokiln::vulkan
