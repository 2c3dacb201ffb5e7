#include "analysis/machine_stats.h"

#include "shader/compile/machine_code.h"
#include "state/vulkan_state.h"

#include <set>

namespace psokiln {

std::vector<StageUse> distinctStages(const Archive& archive)
{
    std::vector<StageUse> uses;
    std::set<std::pair<ComponentIndex, ComponentIndex>> seen;
    // Nearly every shader has one metadata, so this spares asking the set.
    std::vector<std::optional<ComponentIndex>> lastMetadata(archive.components.size());
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        for (const Stage stage : pso::allStages) {
            const ComponentIndex shader = archive[i].components[pso::instructionsSlot(stage)];
            const ComponentIndex metadata = archive[i].components[pso::metadataSlot(stage)];
            if (shader != noComponent && std::exchange(lastMetadata[shader], metadata) != metadata &&
                seen.emplace(shader, metadata).second)
                uses.push_back({i, stage});
        }
    }
    return uses;
}

StageStatistics statisticsOf(const Archive& archive, const Pipeline& pipeline, Stage stage)
{
    const Slot slot = pso::metadataSlot(stage);
    const State metadata = archive.group(slot, pipeline.components[slot]);
    StageStatistics statistics;
    for (const char* pattern : statisticPatterns) {
        if (const Value& value = metadata.get(pso::field(pattern, static_cast<int>(stage))); value.stored)
            statistics[pattern] = value.bits;
    }
    if (const MachineTarget* target = findIn(machineTargets, archive.target, &MachineTarget::name);
        target && !target->countsSgprs)
        statistics.erase("stage.#.sgprs"); // Earlier versions stored it.
    return statistics;
}

std::map<std::uint32_t, int> countByOccupancy(const Archive& archive)
{
    std::map<std::uint32_t, int> byWaves;
    for (const StageUse& use :
         archive.target == pso::bytecodeTarget ? std::vector<StageUse>() : distinctStages(archive))
        ++byWaves[statisticsOf(archive, archive[use.pipeline], use.stage)["stage.#.occupancy"]];
    return byWaves;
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

tl::unexpected<Error> bytecodeWasStripped()
{
    return fail(Code::cannotConvert,
                "Its bytecode was stripped, so it cannot be compiled again. Bake from the recipe.");
}

Result<pso::PipelineDescription> descriptionOf(const Archive& archive, const Pipeline& pipeline)
{
    if (!isUsable(pipeline.status))
        return fail(Code::damagedInput, "It is {}.", name(pipeline.status));
    const auto bytesIn = [&](Slot slot) {
        const ComponentIndex component = pipeline.components[slot];
        return component == noComponent ? SharedBytes() : archive.components[component].bytes();
    };
    pso::PipelineDescription description{
        stateAsBytecode(archive, pipeline), {}, bytesIn(Slot::bindings), bytesIn(Slot::pass)};
    for (const Stage stage : pso::allStages) {
        if (const ComponentIndex bytecode = archive.bytecodeOf(pipeline, stage); bytecode != noComponent)
            description.shaders[stage] = archive.components[bytecode].bytes();
        else if (description.state.hasStage(stage))
            return bytecodeWasStripped();
    }
    return description;
}

Result<MachineRequest> machineRequestFor(const Archive& archive, const Pipeline& pipeline)
{
    if (traits(pipeline.api).code != ShaderCode::spirv || pipeline.kind == PipelineKind::rayTracing)
        return fail(Code::cannotConvert, "Machine code is made only from graphics and compute pipelines with SPIR-V.");
    KILN_TRY(pso::PipelineDescription description, descriptionOf(archive, pipeline));
    if (isLibrary(description.state))
        return fail(Code::cannotConvert,
                    "It is a library, which has code only as a part of the pipelines that link it.");
    return MachineRequest{std::move(description)};
}

} // namespace psokiln
