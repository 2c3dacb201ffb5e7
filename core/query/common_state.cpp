#include "query/common_state.h"

#include "base/numbering.h"
#include "state/field_listing.h"
#include "state/state_cache.h"

namespace psokiln {
namespace {

constexpr std::string_view isDamaged = "It is damaged. Repair the archive before building on it.";

/// One pipeline for each distinct content of the slots.
std::vector<const Pipeline*> oneOfEach(const Archive& archive, std::span<const PipelineIndex> pipelines,
                                       const auto& keyOf)
{
    const auto keys = mapped<std::uint64_t>(pipelines, [&](PipelineIndex each) { return keyOf(archive[each]); });
    const Numbering distinct(keys);
    return mapped(distinct.firsts, [&](std::uint32_t first) { return &archive[pipelines[first]]; });
}

} // namespace

std::vector<std::string> differingPaths(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    std::vector<std::string> paths;
    for (const Slot slot : slotsInViewOrder()) {
        const auto users = oneOfEach(archive, pipelines, [slot](const Pipeline& it) { return it.components[slot]; });
        if (users.size() > 1 && !pso::holdsState(slot))
            paths.push_back(pso::fieldsOf(slot).front()->path);
        if (users.size() < 2 || !pso::holdsState(slot))
            continue;
        // Each with its first value, and how many groups have that.
        std::map<std::string, std::pair<std::string, std::size_t>> seen;
        std::vector<std::string> order;
        PipelineState state;
        for (const Pipeline* user : users) {
            state.group(slot) = archive.group(slot, user->components[slot]);
            for (const ListedField& listed : listFields(state, slot)) {
                const auto [entry, isNew] = seen.try_emplace(listed.path, listed.text(), 0);
                entry->second.second += entry->second.first == listed.text();
                if (isNew)
                    order.push_back(listed.path);
            }
        }
        std::ranges::copy_if(order, std::back_inserter(paths),
                             [&](const std::string& path) { return seen[path].second < users.size(); });
    }
    return paths;
}

std::vector<Column> differingColumns(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    constexpr std::size_t mostColumns = 60;
    constexpr std::ptrdiff_t mostOfLayout = 3;
    std::vector<std::string> paths = differingPaths(archive, pipelines);
    if (const auto variant =
            std::ranges::find_if(paths, [](const std::string& it) { return it.starts_with("material."); });
        variant != paths.end()) {
        const auto extras =
            std::find_if(variant, paths.end(), [](const std::string& it) { return it.starts_with("extra."); });
        std::rotate(paths.begin(), variant, paths.erase(extras, paths.end()));
    }
    const auto hasOtherDefines = [&](PipelineIndex it) {
        return !std::ranges::equal(archive[it].defines(), archive[pipelines[0]].defines());
    };
    if (std::ranges::any_of(pipelines, hasOtherDefines) && !std::ranges::count(paths, keywordsColumn().name))
        paths.insert(paths.begin(), keywordsColumn().name);
    const auto isOfLayout = [](const std::string& path) {
        return path.starts_with("vertex.") || path.starts_with("extra.vertex");
    };
    if (std::ranges::count_if(paths, isOfLayout) > mostOfLayout) {
        *std::ranges::find_if(paths, isOfLayout) = name(Slot::vertexLayout);
        std::erase_if(paths, isOfLayout);
    }
    std::vector<Column> columns;
    for (const std::string& path : std::span(paths).first(std::min(paths.size(), mostColumns))) {
        if (auto column = findColumn(archive, path))
            columns.push_back(std::move(*column));
    }
    return columns;
}

std::set<pso::FieldId> fieldsChangedFromBases(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    std::set<pso::FieldId> changed;
    for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::limits}) {
        const auto inBase = [&](const Pipeline& it) {
            return (it.isVariant() ? archive[it.base] : it).components[slot];
        };
        const auto keyOf = [&](const Pipeline& it) { return std::uint64_t{inBase(it)} << 32 | it.components[slot]; };
        for (const Pipeline* each : oneOfEach(archive, pipelines, keyOf)) {
            if (inBase(*each) == each->components[slot])
                continue;
            const State own = archive.group(slot, each->components[slot]);
            const State base = archive.group(slot, inBase(*each));
            for (const Field* field : pso::fieldsOf(slot)) {
                if (own.get(*field) != base.get(*field))
                    changed.insert(field->id);
            }
        }
    }
    return changed;
}

std::map<const Field*, std::string> locksOn(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    std::map<const Field*, std::string> locks;
    StateCache states;
    for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::limits}) {
        const auto keyOf = [slot](const Pipeline& it) {
            const SlotComponents& all = it.components;
            return static_cast<std::uint64_t>(pso::contentIdOf(
                std::array{all[slot], all[Slot::hints], all[Slot::options], static_cast<std::uint32_t>(it.kind),
                           static_cast<std::uint32_t>(it.status)}));
        };
        for (const Pipeline* user : oneOfEach(archive, pipelines, keyOf)) {
            const PipelineState state =
                states.decode(EncodedState::of(archive, *user),
                              slotsWhere([slot](Slot each) { return each == slot || each == Slot::hints; }));
            for (const Field* field : pso::fieldsOf(slot)) {
                if (locks.contains(field))
                    continue;
                const std::string reason =
                    user->status == Status::damaged ? std::string(isDamaged) : whyLocked(state, *field);
                if (!reason.empty())
                    locks.emplace(field,
                                  pipelines.size() == 1 ? reason : fmt::format("{:.80}: {}", user->name, reason));
            }
        }
    }
    return locks;
}

std::string whyNoVariant(const Archive& archive, const Pipeline& pipeline)
{
    if (pipeline.status == Status::damaged)
        return std::string(isDamaged);
    const PipelineState state = archive.state(pipeline);
    const auto isOpen = [&](const Field& field) {
        return pso::isDerivable(state.kind, field.slot) && whyLocked(state, field).empty();
    };
    if (std::ranges::any_of(pso::allFields(), isOpen))
        return {};
    return "It has nothing that a variant could change. " +
           whyLocked(state, pso::field(state.kind == PipelineKind::compute ? "limits.cs.max_groups" : "raster.cull"));
}

} // namespace psokiln
