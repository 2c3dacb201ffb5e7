#include "query/count_columns.h"

#include "base/wording.h"
#include "state/state_summary.h"

namespace psokiln {
namespace {

Column countColumn(Stage stage, std::uint32_t InstructionCounts::* which)
{
    const Field* stored = which == &InstructionCounts::instructions
                              ? &pso::field("stage.#.instructions", static_cast<int>(stage))
                              : nullptr;
    const auto keyOf = [stage](const Pipeline& it) {
        return std::uint64_t{it.components[pso::instructionsSlot(stage)]} << 32 |
               it.components[pso::metadataSlot(stage)];
    };
    const auto valueOf = [=](const Archive& archive, const Pipeline& pipeline) -> ColumnValue {
        const auto number = [](std::uint32_t it) { return ColumnValue{std::to_string(it), grouped(it), it}; };
        const Value ofMachineCode =
            stored ? archive.group(stored->slot, pipeline.components[stored->slot]).get(*stored) : Value();
        if (ofMachineCode.stored)
            return number(ofMachineCode.bits);
        if (const auto counts = bytecodeCountsOf(archive, pipeline, stage))
            return number((*counts).*which);
        return pipeline.hasStage(stage) ? ColumnValue{std::string(unknownCount), "Unknown"} : ColumnValue{"absent"};
    };
    return {stored ? stored->path : fmt::format("stage.{}.samples", name(stage)),
            stored ? titleOfPath(stored->path) : fmt::format("{}: Texture samples", label(stage)), nullptr, keyOf,
            valueOf};
}

} // namespace

std::optional<InstructionCounts> bytecodeCountsOf(const Archive& archive, const Pipeline& pipeline, Stage stage)
{
    const ComponentIndex bytecode = archive.bytecodeOf(pipeline, stage);
    return bytecode == noComponent || !traits(pipeline.api).hasShaderCode()
               ? std::nullopt
               : countInstructions(archive.components[bytecode].bytes().view());
}

std::span<const Column> countColumns()
{
    static const std::vector<Column> all = [] {
        std::vector<Column> columns;
        for (const Stage stage : pso::allStages) {
            for (const auto which : {&InstructionCounts::instructions, &InstructionCounts::samples})
                columns.push_back(countColumn(stage, which));
        }
        return columns;
    }();
    return all;
}

const Column* findCountColumn(std::string_view name)
{
    const std::span<const Column> all = countColumns();
    return findIf(all,
                  [name](const Column& it) { return it.name == name || it.name == fmt::format("stage.{}", name); });
}

} // namespace psokiln
