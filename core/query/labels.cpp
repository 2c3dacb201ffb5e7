#include "query/labels.h"

#include "shader/read/reflection.h"

#include <fmt/format.h>

namespace psokiln {

ComponentIndex mainShader(const Pipeline& pipeline)
{
    for (const Slot slot : {Slot::ps, Slot::cs, Slot::vs, Slot::ms}) {
        if (pipeline.components[slot] != noComponent)
            return pipeline.components[slot];
    }
    return ShaderVariant::componentOf(pipeline);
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
    const std::string id = toString(archive.components[component].id).substr(0, 8);
    return name.empty() ? id : fmt::format("{} ({})", name, id); // Unrelated shaders can have one debug name.
}

std::string componentName(const Archive& archive, const Pipeline& pipeline, Slot slot)
{
    const std::string* own = pipeline.ownSource(slot);
    return own ? *own : componentName(archive, pipeline.components[slot]);
}

} // namespace psokiln
