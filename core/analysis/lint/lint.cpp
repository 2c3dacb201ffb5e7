#include "analysis/lint/lint.h"

#include "analysis/diff.h"
#include "analysis/lint/rule.h"
#include "model/parallel.h"
#include "pso/field_text.h"

namespace psokiln {
namespace {

constexpr std::string_view sameEffectCode = "same_effect";

bool isCheckable(const Pipeline& pipeline)
{
    return isUsable(pipeline.status) && pipeline.kind != PipelineKind::rayTracing;
}

Result<> findTwins(const Archive& archive, std::vector<Problem>& problems, Job& job)
{
    std::map<SlotComponents, std::vector<PipelineIndex>> families;
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (isCheckable(archive[i]))
            families[familyComponents(archive[i])].push_back(i);
    }
    std::size_t done = 0;
    for (const auto& [family, members] : families) {
        KILN_CHECK(job.advance("Looking for twins", done++, families.size()));
        std::unordered_map<ContentId, PipelineIndex> firstWithEffect;
        for (const PipelineIndex member : members.size() > 1 ? std::span(members) : std::span<const PipelineIndex>()) {
            if (const auto [first, isNew] = firstWithEffect.emplace(effectId(archive.state(archive[member])), member);
                !isNew)
                problems.push_back({sameEffectCode, Severity::warning, member, nullptr,
                                    fmt::format("It has the same effect as {}, so one of them would do.",
                                                archive[first->second].name)});
        }
    }
    return {};
}

} // namespace

std::string Problem::describeFix() const
{
    if (isFixedByReset)
        return fmt::format("Reset {}.", field->fullLabel());
    std::vector<std::string> steps;
    for (const auto& [id, value] : fix)
        steps.push_back(
            fmt::format("{} to {}", pso::findField(id)->fullLabel(), pso::valueLabel(*pso::findField(id), value)));
    return steps.empty() ? "" : fmt::format("Set {}.", fmt::join(steps, ", and "));
}

const Reflection* ReflectionCache::of(const Archive& archive, const Pipeline& pipeline, Stage stage)
{
    const ComponentIndex bytecode = archive.bytecodeOf(pipeline, stage);
    if (bytecode == noComponent)
        return nullptr;
    const std::string entry = archive.entryPoint(pipeline, stage);
    const std::scoped_lock lock(m_mutex);
    const auto [known, isNew] = m_known.try_emplace({archive.components[bytecode].id, stage, entry});
    if (auto reflected =
            isNew ? reflect(archive.components[bytecode].bytes().view(), stage, entry) : fail(Code::cancelled, {}))
        known->second = std::move(*reflected);
    return known->second ? &*known->second : nullptr;
}

std::vector<Problem> lintPipeline(const Archive& archive, PipelineIndex pipeline, ReflectionCache& shaders)
{
    return isCheckable(archive[pipeline]) ? lint::Check(archive, pipeline, shaders).run() : std::vector<Problem>();
}

Result<std::vector<Problem>> lintArchive(const Archive& archive, ReflectionCache& shaders, Job& job)
{
    std::vector<std::vector<Problem>> byPipeline(archive.size());
    KILN_CHECK(forEachInParallel(archive.size(), "Checking state", job, [&] {
        return [&](std::size_t i) { byPipeline[i] = lintPipeline(archive, static_cast<PipelineIndex>(i), shaders); };
    }));
    std::vector<Problem> problems;
    for (std::vector<Problem>& its : byPipeline)
        std::ranges::move(its, std::back_inserter(problems));
    KILN_CHECK(findTwins(archive, problems, job));
    std::ranges::stable_sort(problems, {}, [](const Problem& problem) {
        return std::pair(-static_cast<int>(problem.severity), problem.pipeline);
    });
    return problems;
}

std::vector<std::string_view> allLintCodes()
{
    using namespace lint;
    std::vector<std::string_view> codes{sameEffectCode};
    for (const auto rules : {blendRules(), rasterRules(), structureRules(), bindingRules(), shaderRules()})
        std::ranges::transform(rules, std::back_inserter(codes), &Rule::code);
    return codes;
}

} // namespace psokiln
