#include "query/labels.h"

#include "pso/text.h"
#include "shader/read/reflection.h"

#include <fmt/format.h>

namespace psokiln {

bool isNamedByHash(const Pipeline& pipeline)
{
    constexpr std::size_t shortestHash = 16;
    const std::string_view name = std::string_view(pipeline.name).substr(pipeline.name.starts_with("0x") ? 2 : 0);
    if (traits(pipeline.api).namesEndInHash)
        return !pipeline.isVariant();
    return name.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
           (name.size() >= shortestHash || traits(pipeline.api).namesAreKeys);
}

ComponentIndex mainShader(const Pipeline& pipeline)
{
    for (const Slot slot : {Slot::ps, Slot::cs, Slot::vs, Slot::ms, materialSlot}) {
        if (pipeline.components[slot] != noComponent)
            return pipeline.components[slot];
    }
    return noComponent;
}

std::string_view debugNameOf(const Archive& archive, ComponentIndex shader)
{
    if (shader == noComponent)
        return {};
    const Component& component = archive.components[shader];
    if (component.kind != ComponentKind::shader || !isUsable(component.status))
        return {};
    return archive.debugNames->get(component.id, [&] { return debugName(component.bytes().view()); });
}

std::string_view debugLabel(const Archive& archive, const Pipeline& pipeline)
{
    if (!isNamedByHash(pipeline))
        return {};
    for (const Stage stage : {Stage::ps, Stage::cs, Stage::vs, Stage::ms}) {
        if (const std::string_view name = debugNameOf(archive, archive.bytecodeOf(pipeline, stage)); !name.empty())
            return name;
    }
    return {};
}

std::string componentName(const Archive& archive, ComponentIndex component)
{
    if (const auto origin = archive.provenance(component))
        return origin->source;
    const std::string_view name = debugNameOf(archive, component);
    return name.empty() ? toString(archive.components[component].id).substr(0, 8) : std::string(name);
}

std::string componentName(const Archive& archive, const Pipeline& pipeline, Slot slot)
{
    const std::string* own = pipeline.ownSource(slot);
    return own ? *own : componentName(archive, pipeline.components[slot]);
}

ShaderVariant ShaderVariant::of(const Archive& archive, const Pipeline& pipeline)
{
    if (traits(pipeline.api).hasShaderCode)
        return {};
    const State group = archive.group(materialSlot, pipeline.components[materialSlot]);
    ShaderVariant variant{group.get(pso::field("material.shader")).text, group.get(pso::field("material.pass")).text};
    for (const std::string_view keyword : pso::split(group.get(pso::field("material.keywords")).text, ' '))
        variant.keywords.emplace_back(keyword);
    std::ranges::sort(variant.keywords);
    variant.keywords.erase(std::ranges::unique(variant.keywords).begin(), variant.keywords.end());
    return variant;
}

std::string keywordChanges(std::span<const std::string> from, std::span<const std::string> to)
{
    std::vector<std::string> changes;
    for (const auto& [sign, has, lacks] : {std::tuple("+", to, from), std::tuple("−", from, to)}) {
        for (const std::string& keyword : has) {
            if (!std::ranges::binary_search(lacks, keyword))
                changes.push_back(sign + keyword);
        }
    }
    return fmt::to_string(fmt::join(changes, " "));
}

std::size_t countKeywordChanges(std::span<const std::string> from, std::span<const std::string> to)
{
    const auto isInBoth = [&](const std::string& keyword) { return std::ranges::binary_search(from, keyword); };
    return from.size() + to.size() - 2 * static_cast<std::size_t>(std::ranges::count_if(to, isInBoth));
}

} // namespace psokiln
