#include "analysis/gallery.h"

#include "state/state_summary.h"

namespace psokiln {
namespace {

/// Blending and culled fronts hide a shader's look.
PipelineIndex plainestOf(const Archive& archive, std::span<const PipelineIndex> members)
{
    constexpr std::size_t mostTried = 16;
    return *std::ranges::min_element(members.first(std::min(members.size(), mostTried)), {}, [&](PipelineIndex it) {
        return std::tuple(!isUsable(archive[it].status),
                          summaryOf(archive, archive[it], Slot::rasterizer).starts_with("Cull front"),
                          summaryOf(archive, archive[it], Slot::blend) != "Opaque");
    });
}

} // namespace

Gallery::Gallery(const Archive& archive, const Names& names)
{
    if (archive.capabilities().lacksShaderCode())
        return;
    const auto takes = [&](PipelineIndex it) {
        return archive[it].kind == PipelineKind::graphics && ++total <= mostItems;
    };
    std::map<PipelineIndex, std::size_t> placeOfBase;
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (!archive[i].isVariant() && !isNamedByHash(archive[i]) && takes(i)) {
            placeOfBase[i] = items.size();
            items.push_back({archive[i].name, i, {i}});
        }
    }
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (const auto base = archive[i].isVariant() ? placeOfBase.find(archive.rootOf(i)) : placeOfBase.end();
            base != placeOfBase.end())
            items[base->second].members.push_back(i);
    }
    for (const Partition& groups = names.groups(); const std::uint32_t group : groups.members.longestFirst()) {
        if (const std::span<const PipelineIndex> members = groups.members[group]; takes(members.front()))
            items.push_back(
                {groups.values[group].label, plainestOf(archive, members), {members.begin(), members.end()}});
    }
}

} // namespace psokiln
