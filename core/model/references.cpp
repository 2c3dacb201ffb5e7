#include "model/references.h"

#include <nlohmann/json.hpp>

namespace psokiln {
namespace {

/// Where two kinds of pipeline have one key, the later one's name ends in its kind.
PipelineIndex findLinked(const Archive& archive, const std::string& stored, PipelineKind kind)
{
    const PipelineIndex renamed = archive.find(firstIdOf(stored));
    const PipelineIndex plain = renamed != noPipeline ? renamed : archive.find(stored);
    const PipelineIndex later = archive.find(fmt::format("{} ({})", stored, name(kind)));
    return later != noPipeline ? later : plain;
}

void addLinked(const Archive& archive, const Pipeline& pipeline, std::vector<PipelineIndex>& all)
{
    for (const auto& [slot, path] : {linkedLibraries, rayLibraries, derivativeBase, stateObjectParts}) {
        const State group = archive.group(slot, pipeline.components[slot]);
        const pso::Extra* link = group.findExtra(path);
        for (const nlohmann::json& each : link ? nlohmann::json::parse(link->json, nullptr, false) : nullptr) {
            if (each.is_string())
                all.push_back(findLinked(archive, each, pipeline.kind));
        }
    }
}

} // namespace

void includeNeeded(const Archive& archive, std::vector<bool>& marked)
{
    std::vector<PipelineIndex> waiting = indexesWhere(archive.size(), [&](PipelineIndex i) { return marked[i]; });
    if (waiting.size() == archive.size())
        return;
    while (!waiting.empty()) {
        const Pipeline& pipeline = archive[waiting.back()];
        waiting.pop_back();
        std::vector needed{pipeline.base};
        addLinked(archive, pipeline, needed);
        for (const PipelineIndex each : needed) {
            if (each != noPipeline && !marked[each]) {
                marked[each] = true;
                waiting.push_back(each);
            }
        }
    }
}

} // namespace psokiln
