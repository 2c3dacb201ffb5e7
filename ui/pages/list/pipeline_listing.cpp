#include "ui/pages/list/pipeline_listing.h"

#include "query/distinctions.h"
#include "query/query.h"
#include "query/search.h"
#include "ui/support/calculation.h"

namespace psokiln::ui {
namespace {

void sortListed(const Snapshot& snapshot, const ListLayout& layout, std::vector<PipelineIndex>& pipelines)
{
    if (layout.sorting->name != "name") {
        sortByColumn(snapshot.archive(), *layout.sorting, layout.isDescending, pipelines);
        return;
    }
    // No two names are alike, so their order is kept with the snapshot.
    std::vector<bool> isWanted(snapshot.archive().size());
    for (const PipelineIndex pipeline : pipelines)
        isWanted[pipeline] = true;
    std::ranges::copy_if(snapshot.orderByName(), pipelines.begin(), [&](PipelineIndex each) { return isWanted[each]; });
    if (layout.isDescending)
        std::ranges::reverse(pipelines);
}

/// Rows that are named by what sets them apart read best from the most usual on. A variant follows its base.
Buckets mostUsualFirst(const Archive& archive, const Buckets& groups)
{
    std::vector<PipelineIndex> members;
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        if (groups[group].empty())
            continue;
        const Distinctions distinctions(archive, groups[group]);
        std::vector<std::tuple<std::size_t, PipelineIndex, PipelineIndex>> ranked;
        for (const PipelineIndex each : groups[group]) {
            const PipelineIndex own = archive[each].isVariant() ? archive[each].base : each;
            ranked.emplace_back(distinctions.distanceOf(archive[own]), own, each);
        }
        std::ranges::sort(ranked);
        for (const auto& [distance, own, each] : ranked)
            members.push_back(each);
        numbers.resize(members.size(), group);
    }
    return {members, numbers, groups.size()};
}

/// The largest first, unless the list is sorted: by name they go by their headings, and else by their first rows.
std::vector<std::uint32_t> orderOfGroups(const Archive& archive, const ListLayout& layout, const Buckets& groups,
                                         std::span<const PipelineIndex> shown)
{
    std::vector<std::uint32_t> order = layout.sorting ? countUpTo(groups.size()) : groups.longestFirst();
    std::erase_if(order, [&](std::uint32_t group) { return groups[group].empty(); });
    if (!layout.sorting)
        return order;
    if (layout.sorting->name == "name") {
        if (layout.isDescending)
            std::ranges::reverse(order);
        return order;
    }
    std::vector<std::uint32_t> places(archive.size());
    for (std::uint32_t i = 0; i < shown.size(); ++i)
        places[shown[i]] = i;
    sortByRank(order, [&](std::uint32_t group) { return places[groups[group].front()]; });
    return order;
}

} // namespace

PipelineListing PipelineListing::of(Request request)
{
    PipelineListing listing{std::move(request)};
    const Snapshot& snapshot = *listing.request.snapshot;
    const Archive& archive = snapshot.archive();
    const ListLayout& layout = listing.request.layout;
    listing.query = queryForSearch(archive, listing.request.search);
    Result<std::vector<PipelineIndex>> matches = Query::select(archive, listing.query);
    listing.complaint = matches ? "" : matches.error().message;
    std::vector<PipelineIndex> shown = matches ? std::move(*matches) : Query().run(archive);
    listing.matches = shown.size();
    if (layout.sorting)
        sortListed(snapshot, layout, shown);

    if (layout.grouping && !layout.groupsByBase()) {
        std::shared_ptr<const Partition>& groups = listing.request.groups;
        if (!groups)
            groups = std::make_shared<Partition>(archive, *layout.grouping, countUpTo(archive.size()));
        listing.members = Buckets(shown, mapped(shown, [&](PipelineIndex each) { return groups->numbers[each]; }),
                                  groups->values.size());
        if (!layout.sorting && !shown.empty() && archive.capabilities().hasHashedNames && !areMany(shown.size()))
            listing.members = mostUsualFirst(archive, listing.members);
        listing.rows = PipelineRows::underHeadings(archive, listing.members,
                                                   orderOfGroups(archive, layout, listing.members, shown),
                                                   listing.request.collapsed);
    } else if (layout.grouping && snapshot.sharing.counts().variants > 0) {
        listing.rows = PipelineRows::underBases(archive, shown, listing.request.collapsed);
    } else {
        listing.rows = PipelineRows::flat(archive, shown);
    }
    // Names are worked out when first asked for, and this spares the first painting that.
    constexpr std::size_t screenful = 60;
    const auto rows = listing.rows.rows();
    for (const PipelineRows::Row& row : rows.first(std::min(rows.size(), screenful)))
        snapshot.names()[row.pipeline];
    return listing;
}

} // namespace psokiln::ui
