#include "analysis/machine_stats.h"

#include "shader/reflection.h"

#include <set>

namespace psokiln {

std::vector<StageUse> distinctStages(const Archive& archive)
{
    std::vector<StageUse> uses;
    std::set<std::pair<ComponentIndex, ComponentIndex>> seen;
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        for (const Stage stage : pso::allStages) {
            if (archive[i].hasStage(stage) && seen.emplace(archive[i].components[pso::instructionsSlot(stage)],
                                                           archive[i].components[pso::metadataSlot(stage)])
                                                  .second)
                uses.push_back({i, stage});
        }
    }
    return uses;
}

std::optional<std::uint32_t> statistic(const Archive& archive, const Pipeline& pipeline, Stage stage,
                                       std::string_view pattern)
{
    const Field& field = pso::field(pattern, static_cast<int>(stage));
    const Value value = archive.group(field.slot, pipeline.components[field.slot]).get(field);
    return value.stored ? std::optional(value.bits) : std::nullopt;
}

PipelineState stateAsBytecode(const Archive& archive, const Pipeline& pipeline)
{
    PipelineState state = archive.state(pipeline);
    for (int stage = 0; stage < std::ssize(pso::allStages); ++stage) {
        const Field& source = pso::field("stage.#.bytecode", stage);
        if (!state.get(source).stored)
            continue;
        state.set(pso::field("shader.#", stage), state.get(source));
        state.set(source, {});
        for (const char* pattern : statisticPatterns)
            state.set(pso::field(pattern, stage), {});
    }
    return state;
}

std::string debugLabel(const Archive& archive, const Pipeline& pipeline)
{
    constexpr std::size_t shortestHash = 16;
    const std::string_view digits = std::string_view(pipeline.name).substr(pipeline.name.starts_with("0x") ? 2 : 0);
    if (digits.size() < shortestHash || digits.find_first_not_of("0123456789abcdef") != std::string_view::npos)
        return {};
    for (const Stage stage : {Stage::ps, Stage::cs, Stage::vs, Stage::ms}) {
        const ComponentIndex bytecode = archive.bytecodeOf(pipeline, stage);
        if (std::string name = bytecode == noComponent ? "" : debugName(archive.components[bytecode].bytes().view());
            !name.empty())
            return name;
    }
    return {};
}

} // namespace psokiln
