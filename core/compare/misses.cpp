#include "compare/misses.h"

#include "base/wording.h"
#include "query/annotation_text.h"

namespace psokiln {
namespace {

std::vector<Miss> tallied(std::span<const LoggedMiss> logged)
{
    std::vector<Miss> misses;
    std::map<LoggedMiss, std::size_t> positions;
    for (const LoggedMiss& each : logged) {
        const auto [known, isNew] = positions.try_emplace(each, misses.size());
        if (isNew)
            misses.push_back({each});
        ++misses[known->second].count;
    }
    std::ranges::stable_sort(misses, {}, [](const Miss& it) { return std::pair(it.logged.wasPrecached, ~it.count); });
    return misses;
}

void findPipelines(std::span<Miss> misses, const Archive& recorded)
{
    std::unordered_multimap<ContentId, Miss*> byLastShader;
    for (Miss& miss : misses) {
        if (const PipelineIndex named = recorded.find(miss.logged.name); named != noPipeline)
            miss.pipelines = {named};
        else if (!miss.logged.shaders.empty())
            byLastShader.emplace(miss.logged.shaders.back().second, &miss);
    }
    for (PipelineIndex i = 0; i < recorded.size() && !byLastShader.empty(); ++i) {
        std::vector<std::pair<Stage, ContentId>> own;
        for (const Stage stage : pso::allStages) {
            if (recorded[i].hasStage(stage))
                own.emplace_back(stage, recorded.components[recorded[i].components[pso::instructionsSlot(stage)]].id);
        }
        for (const auto& [stage, id] : own) {
            for (auto [entry, end] = byLastShader.equal_range(id); entry != end; ++entry) {
                if (std::ranges::is_permutation(entry->second->logged.shaders, own))
                    entry->second->pipelines.push_back(i);
            }
        }
    }
}

std::string nameFromLog(const LoggedMiss& logged)
{
    std::vector<std::string_view> parts{logged.name, logged.material, logged.vertexFactory, logged.pass};
    std::erase(parts, "");
    if (parts.empty())
        return logged.shaders.empty() ? "unnamed" : "shader " + toString(logged.shaders.back().second);
    return joined(parts, ", ");
}

Result<> findNearest(std::span<Miss> misses, const Archive& recorded, const Archive& bundle, Job& job)
{
    std::vector<bool> isMissed(recorded.size());
    for (const Miss& miss : misses) {
        for (const PipelineIndex each : miss.pipelines)
            isMissed[each] = true;
    }
    Archive missed = recorded;
    missed.removeIf([&](PipelineIndex i) { return !isMissed[i]; });
    KILN_TRY(const Coverage coverage, coverageOf(bundle, missed, job));
    const auto nearestTo = [&](PipelineIndex each) {
        const PipelineIndex namesake = bundle.find(recorded[each].name);
        return namesake != noPipeline ? namesake : coverage.closest[missed.find(recorded[each].name)].pipeline;
    };
    const auto differencesOf = [&](PipelineIndex each) {
        return diffFields(bundle.state(bundle[nearestTo(each)]), recorded.state(recorded[each]), Comparison::exact);
    };
    for (Miss& miss : misses) {
        if (miss.pipelines.empty())
            continue;
        miss.inBundle = std::ranges::stable_partition(miss.pipelines, [&](PipelineIndex each) {
                            return nearestTo(each) == noPipeline || !differencesOf(each).empty();
                        }).size();
        miss.nearest = nearestTo(miss.pipelines.front());
        if (miss.nearest != noPipeline)
            miss.differences = differencesOf(miss.pipelines.front());
    }
    return {};
}

} // namespace

Result<std::vector<Miss>> explainMisses(std::span<const LoggedMiss> logged, const Archive& recorded,
                                        const Archive* bundle, Job& job)
{
    std::vector<Miss> misses = tallied(logged);
    findPipelines(misses, recorded);
    if (bundle)
        KILN_CHECK(findNearest(misses, recorded, *bundle, job));
    for (Miss& miss : misses) {
        miss.name = miss.pipelines.empty() ? nameFromLog(miss.logged) : recorded[miss.pipelines.front()].name;
        if (!miss.pipelines.empty())
            miss.materials = tagsOf(recorded[miss.pipelines.front()], TagKind::material);
        // The keys list every material that has these shaders. The log says which it was, but not its folder.
        if (const std::string& drawn = miss.logged.material; !drawn.empty()) {
            std::erase_if(miss.materials, [&](const std::string& path) { return !path.ends_with('/' + drawn); });
            if (miss.materials.empty())
                miss.materials = {drawn};
        }
    }
    return misses;
}

} // namespace psokiln
