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
    pso::PerKind<std::size_t> laneOfKind{};
    const auto addLane = [&](std::string_view title, std::initializer_list<ComponentKind> kinds) {
        for (const ComponentKind kind : kinds)
            laneOfKind[kind] = lanes.size();
        lanes.push_back({title});
    };
    using enum ComponentKind;
    addLane("Other shaders", {shader});
    addLane("Shader variant", {metadata});
    for (const ComponentKind kind : {blend, rasterizer, depthStencil, vertexLayout, targets, bindings})
        addLane(label(kind), {kind});
    addLane("Other state", {limits, options, hints, pass, overrides, provenance});
    if (!archive.capabilities().hasShaderVariants)
        laneOfKind[metadata] = laneOfKind[options];

    for (const ComponentIndex each : sharing.components()) {
        SharingLane& lane =
            lanes[stageOf[each] ? static_cast<std::size_t>(*stageOf[each]) : laneOfKind[archive.components[each].kind]];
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
