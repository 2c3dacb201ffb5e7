#include "analysis/sharing_lanes.h"

#include "base/lists.h"

namespace psokiln {
namespace {

std::vector<std::uint64_t> runningTotals(std::span<const ComponentIndex> components, const auto& usesOf)
{
    std::vector<std::uint64_t> totals{0};
    totals.reserve(components.size() + 1);
    for (const ComponentIndex each : components)
        totals.push_back(totals.back() + usesOf(each));
    return totals;
}

} // namespace

std::vector<SharingLane> lanesOf(const Archive& archive, const Sharing& sharing)
{
    std::vector<std::optional<Stage>> stageOf(archive.components.size());
    for (const Pipeline& pipeline : archive.pipelines()) {
        for (const Stage stage : pso::allStages) {
            if (pipeline.hasStage(stage))
                stageOf[pipeline.components[pso::instructionsSlot(stage)]] = stage;
        }
    }

    std::vector<SharingLane> lanes = mapped(pso::allStages, [](Stage it) { return SharingLane{label(it)}; });
    for (const ComponentKind kind : allComponentKinds) {
        const bool isVariant = kind == ComponentKind::metadata && archive.capabilities().hasShaderVariants;
        lanes.push_back({kind == ComponentKind::shader ? "Other shaders" : isVariant ? "Shader variant" : label(kind)});
    }
    for (const ComponentIndex each : sharing.components()) {
        SharingLane& lane =
            lanes[stageOf[each] ? static_cast<std::size_t>(*stageOf[each])
                                : pso::stageCount + static_cast<std::size_t>(archive.components[each].kind)];
        lane.components.push_back(each);
        lane.savedBytes += sharing.savedBytes(each);
    }
    std::erase_if(lanes, [](const SharingLane& it) { return it.components.empty(); });
    for (SharingLane& lane : lanes) {
        const auto usersOf = std::bind_front(&Sharing::userCount, &sharing);
        std::ranges::stable_sort(lane.components, std::greater(), usersOf);
        lane.usesBefore = runningTotals(lane.components, usersOf);
    }
    return lanes;
}

std::vector<std::vector<std::uint64_t>> usesBy(const Archive& archive, std::span<const SharingLane> lanes,
                                               std::span<const PipelineIndex> pipelines)
{
    std::vector<std::uint32_t> uses(archive.components.size());
    for (const PipelineIndex pipeline : pipelines)
        archive[pipeline].forEachComponent([&](ComponentIndex each) { ++uses[each]; });
    return mapped(lanes, [&](const SharingLane& lane) {
        return runningTotals(lane.components, [&](ComponentIndex each) { return uses[each]; });
    });
}

} // namespace psokiln
