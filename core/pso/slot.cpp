#include <psokiln/pso/api.h>
#include <psokiln/pso/slot.h>

namespace psokiln::pso {
namespace {

struct Naming {
    std::string_view name;
    std::string_view label;
};

constexpr std::array<Naming, 3> pipelineKinds{
    {{"graphics", "Graphics"}, {"compute", "Compute"}, {"ray_tracing", "Ray tracing"}}};

constexpr std::array<Naming, 2 * stageCount> stageSlots{{
    {"vs", "Vertex shader"},
    {"hs", "Hull shader"},
    {"ds", "Domain shader"},
    {"gs", "Geometry shader"},
    {"ps", "Pixel shader"},
    {"as", "Amplification shader"},
    {"ms", "Mesh shader"},
    {"cs", "Compute shader"},
    {"vs_metadata", "Vertex shader metadata"},
    {"hs_metadata", "Hull shader metadata"},
    {"ds_metadata", "Domain shader metadata"},
    {"gs_metadata", "Geometry shader metadata"},
    {"ps_metadata", "Pixel shader metadata"},
    {"as_metadata", "Amplification shader metadata"},
    {"ms_metadata", "Mesh shader metadata"},
    {"cs_metadata", "Compute shader metadata"},
}};

constexpr std::array<Naming, componentKindCount> componentKinds{{
    {"shader", "Shader"},
    {"metadata", "Shader metadata"},
    {"limits", "Limits"},
    {"blend", "Blend"},
    {"rasterizer", "Rasterizer"},
    {"depth_stencil", "Depth and stencil"},
    {"vertex_layout", "Vertex layout"},
    {"targets", "Targets"},
    {"options", "Options"},
    {"hints", "Creation hints"},
    {"bindings", "Bindings"},
    {"pass", "Render pass"},
    {"overrides", "Variant overrides"},
    {"provenance", "Provenance"},
}};

template <typename Enum, std::size_t Count> Naming lookUp(const std::array<Naming, Count>& table, Enum value)
{
    const auto index = static_cast<std::size_t>(value);
    return index < Count ? table[index] : Naming{"unknown", "Unknown"};
}

Naming naming(Slot slot)
{
    if (slot > Slot::pass || stageOf(slot))
        return lookUp(stageSlots, slot);
    return lookUp(componentKinds, kindOf(slot));
}

} // namespace

std::string_view name(PipelineKind kind)
{
    return lookUp(pipelineKinds, kind).name;
}
std::string_view name(Stage stage)
{
    return lookUp(stageSlots, stage).name;
}
std::string_view name(Slot slot)
{
    return naming(slot).name;
}
std::string_view name(ComponentKind kind)
{
    return lookUp(componentKinds, kind).name;
}

std::string_view label(PipelineKind kind)
{
    return lookUp(pipelineKinds, kind).label;
}
std::string_view label(Api api)
{
    return traits(api).label;
}
std::string_view label(Stage stage)
{
    return lookUp(stageSlots, stage).label;
}
std::string_view label(Slot slot)
{
    return naming(slot).label;
}
std::string_view label(ComponentKind kind)
{
    return lookUp(componentKinds, kind).label;
}

std::optional<Stage> stageNamed(std::string_view stageName)
{
    for (const Stage stage : allStages) {
        if (name(stage) == stageName)
            return stage;
    }
    return std::nullopt;
}

} // namespace psokiln::pso
