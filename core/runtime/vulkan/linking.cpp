#include "runtime/vulkan/linking.h"

#include "pso/text.h"
#include "runtime/vulkan/structure_table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <set>

namespace psokiln::vulkan {
namespace {

constexpr std::uint32_t partsWithPass = Situation::geometry | Situation::pixels | Situation::output;

/// 0 for a group that is not fixed-function state.
std::uint32_t partGiving(Slot slot)
{
    switch (slot) {
    case Slot::vertexLayout: return Situation::vertices;
    case Slot::rasterizer: return Situation::geometry;
    case Slot::depthStencil: return Situation::pixels;
    case Slot::blend:
    case Slot::targets: return Situation::output;
    default: return 0;
    }
}

std::uint32_t partsGiving(const Field& field)
{
    if (field.path.starts_with("samples.") || field.path == "blend.alpha_to_coverage")
        return Situation::pixels | Situation::output;
    if (field.path == "topology" || field.path == "primitive_restart")
        return Situation::vertices;
    return partGiving(field.slot);
}

bool gives(const PipelineState& library, std::uint32_t parts)
{
    return libraryParts(library) == 0 || (libraryParts(library) & parts);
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
void dropStrayState(pso::State& group, std::uint32_t ownParts, const PipelineState& library)
{
    const auto isStray = [&](std::uint32_t parts) {
        return parts != 0 && !(ownParts & parts) && gives(library, parts);
    };
    const pso::State own = group;
    for (const auto& [id, value] : own.values()) {
        if (const Field& field = *pso::findField(id); isStray(partsGiving(field)))
            group.set(field, {});
    }
    for (const pso::Extra& extra : own.extras()) {
        if (isStray(partGiving(group.slot())))
            group.eraseExtra(extra.path);
    }
}

void linkGroup(pso::State& group, const PipelineState& library)
{
    const pso::State& given = library.group(group.slot());
    for (const auto& [id, value] : given.values()) {
        const Field& field = *pso::findField(id);
        if (const std::uint32_t parts = partsGiving(field); !gives(library, parts != 0 ? parts : partsWithPass))
            continue;
        pso::Value merged = group.get(field).stored ? group.get(field) : value;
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

} // namespace

PassOwner linkState(PipelineState& linked, std::uint32_t& parts, const PipelineState& library, Passes passes)
{
    for (const Slot slot : pso::allSlots) {
        if (slot == Slot::hints)
            continue;
        dropStrayState(linked.group(slot), parts, library);
        linkGroup(linked.group(slot), library);
    }
    if (const pso::Extra* stated = library.group(Slot::hints).findExtra(paths::statedClip))
        linked.group(Slot::hints).setExtra(*stated);
    // A pipeline that only links libraries has no pass of its own, whatever it says.
    const bool takesPass =
        passes.inLibrary && gives(library, partsWithPass) && !(passes.inLinked && parts & partsWithPass);
    if (const Field& subpass = pso::field("targets.subpass"); takesPass)
        linked.set(subpass, library.get(subpass));

    // It now holds its libraries' parts too. A whole pipeline has no need to say so.
    parts |= libraryParts(library);
    pso::State& options = linked.group(Slot::options);
    if (isLibrary(linked))
        options.setExtra({std::string(paths::libraryParts), std::to_string(parts)});
    else
        options.eraseExtra(paths::libraryParts);
    return takesPass ? PassOwner::library : PassOwner::linked;
}

void mergeLayout(nlohmann::json& merged, const nlohmann::json& part)
{
    nlohmann::json& sets = merged.at(paths::setLayouts);
    for (std::size_t i = 0; i < part.at(paths::setLayouts).size(); ++i) {
        if (i >= sets.size() || sets.at(i).is_null())
            sets[i] = part.at(paths::setLayouts).at(i);
    }
}

} // namespace psokiln::vulkan
