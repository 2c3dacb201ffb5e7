#include "analysis/costs.h"

#include "analysis/keywords.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "pso/text.h"
#include "query/count_columns.h"
#include "shader/compile/machine_code.h"

#include <set>

namespace psokiln {
namespace {

ShaderCost costOf(const Archive& archive, const Pipeline& pipeline, Stage stage, const MachineTarget* target,
                  std::optional<MachineCompiler>& compiler)
{
    ShaderCost cost{};
    if (const auto counts = bytecodeCountsOf(archive, pipeline, stage)) {
        cost[CostKind::instructions] = counts->instructions;
        cost[CostKind::samples] = counts->samples;
    }
    if (!target)
        return cost;
    StageStatistics statistics = statisticsOf(archive, pipeline, stage);
    if (compiler && archive.target != target->name) {
        const auto code = machineRequestFor(archive, archive.rootOf(pipeline)).and_then([&](const MachineRequest& it) {
            return compiler->compile(it);
        });
        statistics = code ? (*code)[stage].statistics : StageStatistics();
    }
    const auto reported = [&](const char* pattern) {
        return statistics.contains(pattern) ? std::optional(statistics[pattern]) : std::nullopt;
    };
    cost[CostKind::instructions] = reported("stage.#.instructions");
    cost[CostKind::vgprs] = reported("stage.#.vgprs");
    cost[CostKind::sgprs] = reported("stage.#.sgprs");
    cost[CostKind::waves] = reported("stage.#.occupancy");
    if (const auto spilled = reported("stage.#.spilled_vgprs"))
        cost[CostKind::spills] = *spilled + reported("stage.#.spilled_sgprs").value_or(0);
    return cost;
}

std::string labelOf(const KeywordUse& use, const Archive& archive, const KeywordUse::Pair& pair)
{
    const std::string* base = findKeyword(archive[pair.without], use.name);
    return *findKeyword(archive[pair.with], use.name) + (base ? " over " + std::string(valueOfKeyword(*base)) : "");
}

} // namespace

bool isReported(CostKind kind, const MachineTarget* target)
{
    return kind <= CostKind::samples || (target && (kind != CostKind::sgprs || target->countsSgprs));
}

const MachineTarget* machineTargetOf(const Archive& archive)
{
    return findIn(machineTargets, archive.target, &MachineTarget::name);
}

const MachineTarget* commonTargetOf(const Archive& one, const Archive& other)
{
    return one.target == other.target ? machineTargetOf(one) : nullptr;
}

std::string signedText(std::int64_t difference)
{
    return (difference > 0   ? "+"
            : difference < 0 ? "−"
                             : "") +
           grouped(static_cast<std::uint64_t>(std::abs(difference)));
}

std::optional<std::int64_t> CostChange::difference(CostKind kind) const
{
    return now[kind] && before[kind] ? std::optional(std::int64_t{*now[kind]} - *before[kind]) : std::nullopt;
}

std::string CostChange::describe() const
{
    std::vector<std::string> parts;
    for (const CostKind kind : allCostKinds) {
        if (difference(kind).value_or(0) != 0)
            parts.push_back(
                fmt::format("{} {} to {}", costKinds[kind].name, grouped(*before[kind]), grouped(*now[kind])));
    }
    return joined(parts, ", ");
}

Result<> measureCosts(const Archive& archive, const Archive& earlier, std::span<const StagePair> pairs,
                      const MachineTarget* target, Job& job,
                      const std::function<void(std::size_t, const CostChange&)>& take)
{
    if (target && archive.target != target->name)
        KILN_CHECK(MachineCompiler(*target, job).probe());
    return forEachInParallel(pairs.size(), "Measuring shaders", job, [&] {
        const auto compiler = std::make_shared<std::optional<MachineCompiler>>();
        if (target)
            compiler->emplace(*target, job);
        return [&, compiler](std::size_t i) {
            const StagePair& pair = pairs[i];
            CostChange change{costOf(archive, archive[pair.pipeline], pair.stage, target, *compiler)};
            if (pair.earlier != noPipeline)
                change.before = costOf(earlier, earlier[pair.earlier], pair.stage, target, *compiler);
            if (!job.isCancelled())
                take(i, change);
        };
    });
}

Result<std::vector<CostChange>> costsOf(const Archive& archive, const Archive& earlier,
                                        std::span<const StagePair> pairs, const MachineTarget* target, Job& job)
{
    std::vector<CostChange> changes(pairs.size());
    KILN_CHECK(measureCosts(archive, earlier, pairs, target, job,
                            [&](std::size_t position, const CostChange& it) { changes[position] = it; }));
    return changes;
}

std::vector<StagePair> stagesAgainst(const Archive& archive, const Archive& earlier)
{
    return mapped(distinctStages(archive), [&](const StageUse& use) {
        return StagePair{use,
                         &earlier == &archive ? noPipeline : earlier.findByNameOrAlias(archive[use.pipeline].name)};
    });
}

std::string KeywordCost::describe(CostKind kind) const
{
    const std::optional<Range>& range = adds[kind];
    return !range
               ? ""
               : signedText(range->first) + (range->first == range->second ? "" : " to " + signedText(range->second));
}

Result<std::vector<KeywordCost>> keywordCosts(const Archive& archive, std::span<const PipelineIndex> pipelines,
                                              const MachineTarget* target, Job& job)
{
    std::map<std::pair<std::string, std::optional<Stage>>, KeywordCost> costs;
    std::vector<StagePair> pairs;
    std::vector<KeywordCost*> owners;
    for (const KeywordUse& use : keywordUses(archive, pipelines)) {
        std::set<std::tuple<std::string, ComponentIndex, ComponentIndex>> seen;
        const bool changesCode = use.changesCode(archive);
        for (const KeywordUse::Pair& pair : use.pairs) {
            const std::string label = labelOf(use, archive, pair);
            if (!changesCode)
                costs.try_emplace({label, {}}, KeywordCost{label, {}, pair.with});
            for (const Stage stage : pso::allStages) {
                const ComponentIndex with = archive[pair.with].components[pso::instructionsSlot(stage)];
                const ComponentIndex without = archive[pair.without].components[pso::instructionsSlot(stage)];
                if (with != without && seen.emplace(label, with, without).second) {
                    pairs.push_back({{pair.with, stage}, pair.without});
                    owners.push_back(
                        &costs.try_emplace({label, stage}, KeywordCost{label, stage, pair.with}).first->second);
                }
            }
        }
    }
    KILN_TRY(const std::vector<CostChange> changes, costsOf(archive, archive, pairs, target, job));
    for (std::size_t i = 0; i < changes.size(); ++i) {
        for (const CostKind kind : allCostKinds) {
            if (const auto added = changes[i].difference(kind)) {
                const auto [least, most] = owners[i]->adds[kind].value_or(std::pair(*added, *added));
                owners[i]->adds[kind] = {std::min(least, *added), std::max(most, *added)};
            }
        }
    }
    return mapped(costs, [](const auto& it) { return it.second; });
}

} // namespace psokiln
