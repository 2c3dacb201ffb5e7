#include "compare/grouped_diff.h"

#include "base/wording.h"
#include "model/shader_variant.h"
#include "query/column.h"
#include "state/state_summary.h"

#include <set>

namespace psokiln {
namespace {

/// The pipelines that only one archive has, under one heading and pass.
using Unpaired = std::array<std::vector<PipelineIndex>, 2>;

int countOtherSlots(const Archive& from, const Pipeline& a, const Archive& to, const Pipeline& b)
{
    return static_cast<int>(std::ranges::count_if(
        pso::allSlots, [&](Slot slot) { return from.idOf(a.components[slot]) != to.idOf(b.components[slot]); }));
}

/// The closest pairs first. Each is set against only so many, which keeps a huge group linear.
void pairClosest(const Archive& from, const Archive& to, const Unpaired& sides, std::vector<DiffGroup::Pair>& pairs)
{
    constexpr std::size_t mostRivals = 256;
    const auto& [removed, added] = sides;
    const std::vector<std::vector<std::string>> keywords =
        mapped(removed, [&](PipelineIndex each) { return ShaderVariant::of(from, from[each]).keywords; });
    std::vector<std::tuple<std::size_t, std::uint32_t, std::uint32_t>> candidates;
    for (std::uint32_t a = 0; a < added.size(); ++a) {
        const ShaderVariant own = ShaderVariant::of(to, to[added[a]]);
        const std::size_t first =
            removed.size() <= mostRivals ? 0 : std::min<std::size_t>(a, removed.size() - mostRivals);
        for (std::size_t r = first; r < std::min(removed.size(), first + mostRivals); ++r) {
            if (isNamedByHash(to[added[a]]) && isNamedByHash(from[removed[r]]) && to[added[a]].isReadable &&
                from[removed[r]].isReadable)
                candidates.emplace_back(
                    countKeywordChanges(keywords[r], own.keywords) +
                        static_cast<std::size_t>(countOtherSlots(from, from[removed[r]], to, to[added[a]])),
                    a, r);
        }
    }
    std::ranges::sort(candidates);
    Unpaired left = sides;
    for (const auto& [distance, a, r] : candidates) {
        if (left[0][r] != noPipeline && left[1][a] != noPipeline)
            pairs.push_back({std::exchange(left[0][r], noPipeline), std::exchange(left[1][a], noPipeline)});
    }
    for (std::size_t side = 2; side-- > 0;) {
        for (const PipelineIndex each : left[side]) {
            if (each != noPipeline)
                pairs.push_back(side == 0 ? DiffGroup::Pair{.from = each} : DiffGroup::Pair{.to = each});
        }
    }
}

std::vector<std::string> keywordsOfAll(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    std::set<std::string> all;
    for (const PipelineIndex each : pipelines)
        std::ranges::copy(keywordsOf(archive, archive[each]), std::inserter(all, all.end()));
    return {all.begin(), all.end()};
}

} // namespace

std::vector<DiffGroup> groupChanges(const Archive& from, const Archive& to, const ArchiveDiff& diff)
{
    const Archive& plainer = from.knownTags.empty() ? from : to; // Perhaps only one of the two came with names.
    const Column heading = headingColumn(plainer);
    const Column pass = passColumn(plainer);
    const std::array archives{&from, &to};
    std::map<std::string, DiffGroup> groups;
    std::map<std::pair<std::string, std::string>, Unpaired> unpaired;
    for (std::size_t side = 0; side < 2; ++side) {
        const Archive& archive = *archives[side];
        ColumnReader headingOf(archive, heading);
        ColumnReader passOf(archive, pass);
        for (const PipelineIndex each : side == 0 ? diff.removed : diff.added)
            unpaired[{headingOf(archive[each]).label, passOf(archive[each]).label}][side].push_back(each);
        for (const ArchiveDiff::Change& change : side == 0 ? std::span<const ArchiveDiff::Change>() : diff.changed)
            groups[headingOf(to[change.to]).label].pairs.push_back({change.from, change.to});
    }
    for (const auto& [place, sides] : unpaired)
        pairClosest(from, to, sides, groups[place.first].pairs);

    std::map<std::string, std::array<std::vector<std::string>, 2>> keywords;
    for (std::size_t side = 0; side < 2 && !groups.empty(); ++side) {
        const Partition all(*archives[side], heading, countUpTo(archives[side]->size()));
        for (std::size_t i = 0; i < all.values.size(); ++i) {
            if (const auto group = groups.find(all.values[i].label); group != groups.end()) {
                (side == 0 ? group->second.before : group->second.after) += all.members[i].size();
                keywords[group->first][side] = keywordsOfAll(*archives[side], all.members[i]);
            }
        }
    }
    std::vector<DiffGroup> listed;
    for (auto& [title, group] : groups) {
        group.title = title.empty() ? "No shader" : title;
        if (group.before > 0 && group.after > 0)
            group.keywords = keywordChanges(keywords[title][0], keywords[title][1]);
        listed.push_back(std::move(group));
    }
    std::ranges::stable_sort(listed, std::greater(), [](const DiffGroup& it) { return it.pairs.size(); });
    return listed;
}

std::string describeChange(const Archive& from, const Archive& to, const DiffGroup::Pair& pair)
{
    const ShaderVariant before = ShaderVariant::of(from, from[pair.from]);
    std::vector<std::string> parts{keywordChanges(before.keywords, ShaderVariant::of(to, to[pair.to]).keywords)};
    pso::PerSlot<std::vector<FieldPair>> bySlot;
    for (FieldPair& each : diffFields(from.state(from[pair.from]), to.state(to[pair.to]), Comparison::effect)) {
        if (!ShaderVariant::isIn(from[pair.from], each.to.slot) ||
            (each.to.field && each.to.path != "material.keywords"))
            bySlot[each.to.slot].push_back(std::move(each));
    }
    for (const Slot slot : slotsInViewOrder()) {
        const std::vector<FieldPair>& fields = bySlot[slot];
        if (fields.size() == 1 && fields[0].to.field && pso::holdsState(slot))
            parts.push_back(fmt::format("{}: {} → {}", titleOfPath(fields[0].to.path), fields[0].from.label(),
                                        fields[0].to.label()));
        else if (!fields.empty() && (slot != Slot::pass || bySlot[Slot::targets].empty()))
            parts.emplace_back(label(slot));
    }
    std::erase(parts, "");
    return joined(parts, ", ");
}

} // namespace psokiln
