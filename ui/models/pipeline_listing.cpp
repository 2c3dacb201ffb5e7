#include "ui/models/pipeline_listing.h"

#include "analysis/machine_stats.h"
#include "analysis/materials.h"

namespace psokiln::ui {
namespace {

using SortKey = PipelineListing::SortKey;

std::vector<PipelineIndex> inOrderOfName(const Snapshot& snapshot, std::span<const PipelineIndex> pipelines)
{
    std::vector<bool> isWanted(snapshot.archive().size());
    for (const PipelineIndex pipeline : pipelines)
        isWanted[pipeline] = true;
    std::vector<PipelineIndex> sorted;
    sorted.reserve(pipelines.size());
    std::ranges::copy_if(snapshot.orderByName(), std::back_inserter(sorted),
                         [&](PipelineIndex each) { return isWanted[each]; });
    return sorted;
}

void sortByLabel(const Archive& archive, std::vector<PipelineIndex>& pipelines)
{
    // A label takes reading a shader, so each pair of shaders is read once.
    std::map<std::string, std::uint32_t> ranks;
    std::map<std::pair<ComponentIndex, ComponentIndex>, const std::uint32_t*> byShaders;
    const auto rankOf = [&](PipelineIndex index) {
        const std::uint32_t*& rank = byShaders[{mainShader(archive[index]), archive[index].components[Slot::vs]}];
        if (!rank)
            rank = &ranks[debugLabel(archive, archive[index])];
        return *rank;
    };
    std::ranges::for_each(pipelines, rankOf);
    for (std::uint32_t next = 0; auto& [label, rank] : ranks)
        rank = next++;
    sortByRank(pipelines, ranks.size(), rankOf);
}

void sort(const Snapshot& snapshot, SortKey key, std::vector<PipelineIndex>& pipelines)
{
    const Archive& archive = snapshot.archive();
    switch (key) {
    case SortKey::name: pipelines = inOrderOfName(snapshot, pipelines); break;
    case SortKey::label: sortByLabel(archive, pipelines); break;
    case SortKey::status:
        sortByRank(pipelines, statusCount,
                   [&](PipelineIndex each) { return static_cast<std::uint32_t>(archive[each].status); });
        break;
    case SortKey::stages:
        sortByRank(pipelines, 1U << pso::stageCount, [&](PipelineIndex each) {
            std::uint32_t stages = 0;
            for (const Stage stage : pso::allStages)
                stages = stages << 1 | archive[each].hasStage(stage);
            return stages;
        });
        break;
    }
}

} // namespace

PipelineListing PipelineListing::of(Request request)
{
    const Snapshot& snapshot = *request.snapshot;
    std::vector<PipelineIndex> shown = request.query.run(snapshot.archive());
    if (request.sortKey)
        sort(snapshot, *request.sortKey, shown);
    if (request.sortKey && request.isDescending)
        std::ranges::reverse(shown);
    PipelineRows rows(snapshot.archive(), snapshot.sharing, shown, request.grouping, request.collapsed);
    return {std::move(request), shown.size(), std::move(rows)};
}

} // namespace psokiln::ui
