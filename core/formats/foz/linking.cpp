#include "formats/foz/linking.h"

#include "formats/foz/mapping.h"
#include "pso/text.h"

#include <set>

namespace psokiln::foz {
namespace {

// VkGraphicsPipelineLibraryFlagBitsEXT.
constexpr std::uint32_t vertexPart = 1;
constexpr std::uint32_t preRasterPart = 2;
constexpr std::uint32_t fragmentPart = 4;
constexpr std::uint32_t outputPart = 8;
constexpr std::uint32_t partsWithPass = preRasterPart | fragmentPart | outputPart;

/// 0 for a group that is not fixed-function state.
std::uint32_t partGiving(Slot slot)
{
    switch (slot) {
    case Slot::vertexLayout: return vertexPart;
    case Slot::rasterizer: return preRasterPart;
    case Slot::depthStencil: return fragmentPart;
    case Slot::blend:
    case Slot::targets: return outputPart;
    default: return 0;
    }
}

std::uint32_t partsGiving(const Field& field)
{
    if (field.path.starts_with("samples.") || field.path == "blend.alpha_to_coverage")
        return fragmentPart | outputPart;
    if (field.path == "topology" || field.path == "primitive_restart")
        return vertexPart;
    return partGiving(field.slot);
}

bool gives(const DecodedPipeline& library, std::uint32_t parts)
{
    return library.libraryParts == 0 || (library.libraryParts & parts);
}

/// Gives the union of two JSON arrays of numbers.
std::string unionOf(std::string_view list, std::string_view other)
{
    std::set<std::string_view> numbers;
    for (const std::string_view each : {list, other}) {
        if (each.size() > 2)
            std::ranges::copy(pso::split(each.substr(1, each.size() - 2), ','), std::inserter(numbers, numbers.end()));
    }
    return fmt::format("[{}]", fmt::join(numbers, ","));
}

/// Vulkan ignores the state that a record has for a part that it does not declare.
void dropStrayState(State& group, std::uint32_t ownParts, const DecodedPipeline& library)
{
    const auto isStray = [&](std::uint32_t parts) {
        return parts != 0 && !(ownParts & parts) && gives(library, parts);
    };
    const State own = group;
    for (const auto& [id, value] : own.values()) {
        if (const Field& field = *pso::findField(id); isStray(partsGiving(field)))
            group.set(field, {});
    }
    for (const pso::Extra& extra : own.extras()) {
        if (isStray(partGiving(group.slot())))
            group.eraseExtra(extra.path);
    }
}

void linkGroup(State& group, const DecodedPipeline& library)
{
    const State& given = library.state.group(group.slot());
    for (const auto& [id, value] : given.values()) {
        const Field& field = *pso::findField(id);
        if (const std::uint32_t parts = partsGiving(field); !gives(library, parts != 0 ? parts : partsWithPass))
            continue;
        Value merged = group.get(field).stored ? group.get(field) : value;
        merged.dynamic = value.dynamic || group.get(field).dynamic;
        group.set(field, std::move(merged));
    }
    if (const std::uint32_t part = partGiving(group.slot()); part != 0 && !gives(library, part))
        return;
    for (const pso::Extra& extra : given.extras()) {
        if (const pso::Extra* own = group.findExtra(extra.path); !own)
            group.setExtra(extra);
        else if (extra.path == paths::dynamicStates)
            group.setExtra({extra.path, unionOf(own->json, extra.json)});
    }
}

/// A pipeline that only links libraries has no pass of its own, whatever its record says.
void linkPass(DecodedPipeline& linked, const DecodedPipeline& library)
{
    if (library.renderPass == 0 || !gives(library, partsWithPass) ||
        (linked.renderPass != 0 && (linked.libraryParts & partsWithPass)))
        return;
    const Field& subpass = pso::field("targets.subpass");
    linked.renderPass = library.renderPass;
    linked.state.set(subpass, library.state.get(subpass));
}

} // namespace

void linkLibrary(DecodedPipeline& linked, const DecodedPipeline& library)
{
    for (const Slot slot : pso::allSlots) {
        if (slot == Slot::hints)
            continue;
        dropStrayState(linked.state.group(slot), linked.libraryParts, library);
        linkGroup(linked.state.group(slot), library);
    }
    if (const pso::Extra* stated = library.state.group(Slot::hints).findExtra(paths::statedClip))
        linked.state.group(Slot::hints).setExtra(*stated);
    for (const Stage stage : pso::allStages) {
        if (linked.modules[stage] == 0)
            linked.modules[stage] = library.modules[stage];
    }
    for (const Key layout : library.layouts) {
        if (std::ranges::find(linked.layouts, layout) == linked.layouts.end())
            linked.layouts.push_back(layout);
    }
    linkPass(linked, library);

    // It now holds its libraries' parts too. A whole pipeline has no need to say so.
    linked.libraryParts |= library.libraryParts;
    State& options = linked.state.group(Slot::options);
    if (isLibrary(linked.state))
        options.setExtra({std::string(paths::libraryParts), std::to_string(linked.libraryParts)});
    else
        options.eraseExtra(paths::libraryParts);
}

} // namespace psokiln::foz
