#include "bake/nearest.h"

#include "analysis/archive_diff.h"
#include "analysis/materials.h"

#include <fmt/format.h>
#include <numeric>
#include <set>

namespace psokiln {
namespace {

bool isFixedByCompiling(const Pipeline& pipeline, Slot slot)
{
    return slot != Slot::hints && !pso::isDerivable(pipeline.kind, slot);
}

/// A measure that needs no decoding: a shader counts most, then whatever else needs a compile.
int roughDistance(const Archive& shipped, const Pipeline& have, const Archive& capture, const Pipeline& wanted)
{
    int distance = have.kind == wanted.kind && have.api == wanted.api ? 0 : 10'000;
    for (const Slot slot : pso::allSlots) {
        const auto idOf = [slot](const Archive& archive, const Pipeline& pipeline) {
            return pipeline.components[slot] == noComponent ? ContentId{}
                                                            : archive.components[pipeline.components[slot]].id;
        };
        if (slot != Slot::hints && idOf(shipped, have) != idOf(capture, wanted))
            distance += pso::stageOf(slot) ? 100 : isFixedByCompiling(wanted, slot) ? 10 : 1;
    }
    return distance;
}

Neighbour judge(const Archive& shipped, PipelineIndex index, const PipelineState& wanted)
{
    PipelineState state = shipped.state(shipped[index]);
    Neighbour result{index, Verdict::needsCompile, diffFields(state, wanted, Comparison::effect)};
    for (const FieldPair& pair : result.fields) {
        if (pair.to.field && pair.to.value.isFixed() && whyLocked(state, *pair.to.field).empty())
            result.variant.push_back(Setting::of(*pair.to.field, pair.to.value));
    }
    applyOverrides(state, overridesFor(state, result.variant).value_or(pso::FieldValues()));
    if (state.kind == wanted.kind && diffFields(state, wanted, Comparison::effect).empty())
        result.verdict = result.fields.empty() ? Verdict::covered : Verdict::derivable;
    else
        result.variant.clear();
    return result;
}

std::vector<Neighbour> closestAmong(const Archive& shipped, std::span<const PipelineIndex> candidates,
                                    const Archive& capture, const Pipeline& wanted, std::size_t most)
{
    std::vector<std::pair<int, PipelineIndex>> ranked;
    for (const PipelineIndex index : candidates) {
        if (isUsable(shipped[index].status) && wanted.isReadable)
            ranked.emplace_back(roughDistance(shipped, shipped[index], capture, wanted), index);
    }
    const auto judged = static_cast<std::ptrdiff_t>(std::min(ranked.size(), 2 * most + 14));
    std::ranges::partial_sort(ranked, ranked.begin() + judged);

    const PipelineState state = capture.state(wanted);
    std::vector<Neighbour> neighbours;
    for (const auto& [distance, index] : std::span(ranked).first(judged))
        neighbours.push_back(judge(shipped, index, state));
    std::ranges::stable_sort(neighbours, {}, [&](const Neighbour& it) {
        return std::tuple(it.verdict, roughDistance(shipped, shipped[it.pipeline], capture, wanted) / 10,
                          it.fields.size());
    });
    neighbours.resize(std::min(neighbours.size(), most));
    return neighbours;
}

/// Finds candidates without looking at every shipped pipeline.
class ShippedIndex {
public:
    explicit ShippedIndex(const Archive& shipped) : m_shipped(shipped)
    {
        for (PipelineIndex i = 0; i < shipped.size(); ++i) {
            if (!isUsable(shipped[i].status))
                continue;
            m_byContent.emplace(contentKey(shipped, shipped[i]), i);
            std::vector<PipelineIndex>& family = m_families[familyKey(shipped, shipped[i])];
            family.push_back(i);
            for (const ContentId shader :
                 family.size() == 1 ? shadersOf(shipped, shipped[i]) : std::vector<ContentId>())
                m_familiesByShader[shader].push_back(i);
        }
    }

    Neighbour closestTo(const Archive& capture, const Pipeline& wanted)
    {
        constexpr std::size_t mostCandidates = 256;
        if (const auto same = m_byContent.find(contentKey(capture, wanted));
            same != m_byContent.end() && wanted.isReadable)
            return {same->second, Verdict::covered};

        std::vector<PipelineIndex> candidates;
        const auto take = [&](const std::vector<PipelineIndex>& some) {
            std::copy_n(some.begin(), std::min(some.size(), mostCandidates), std::back_inserter(candidates));
        };
        if (const auto family = m_families.find(familyKey(capture, wanted)); family != m_families.end()) {
            if (const PipelineIndex twin = withSameEffect(*family, capture.state(wanted)); twin != noPipeline)
                return {twin, Verdict::covered};
            take(family->second);
        }
        for (const ContentId shader : candidates.empty() ? shadersOf(capture, wanted) : std::vector<ContentId>())
            take(m_familiesByShader[shader]);
        std::vector<Neighbour> closest = closestAmong(m_shipped, candidates, capture, wanted, 1);
        return closest.empty() ? Neighbour() : std::move(closest.front());
    }

private:
    static ContentId contentKey(const Archive& archive, const Pipeline& pipeline)
    {
        static constexpr SlotSet allButHints = slotsWhere([](Slot slot) { return slot != Slot::hints; });
        return keyOfSlots(archive, pipeline, allButHints);
    }
    static ContentId familyKey(const Archive& archive, const Pipeline& pipeline)
    {
        return keyOfSlots(archive, pipeline, slotsWhere([&](Slot slot) { return isFixedByCompiling(pipeline, slot); }));
    }

    static std::vector<ContentId> shadersOf(const Archive& archive, const Pipeline& pipeline)
    {
        std::vector<ContentId> ids;
        for (const ComponentIndex component : pipeline.usedComponents()) {
            if (archive.components[component].kind == ComponentKind::shader || component == mainShader(pipeline))
                ids.push_back(archive.components[component].id);
        }
        return ids;
    }

    PipelineIndex withSameEffect(const std::pair<const ContentId, std::vector<PipelineIndex>>& family,
                                 const PipelineState& wanted)
    {
        const auto [effects, isNew] = m_effects.try_emplace(family.first);
        for (const PipelineIndex member : isNew ? family.second : std::vector<PipelineIndex>())
            effects->second.emplace(effectId(m_shipped.state(m_shipped[member])), member);
        const auto found = effects->second.find(effectId(wanted));
        return found == effects->second.end() ? noPipeline : found->second;
    }

    const Archive& m_shipped;
    std::unordered_map<ContentId, PipelineIndex> m_byContent;
    std::unordered_map<ContentId, std::vector<PipelineIndex>> m_families;
    std::unordered_map<ContentId, std::vector<PipelineIndex>> m_familiesByShader;
    std::unordered_map<ContentId, std::unordered_map<ContentId, PipelineIndex>> m_effects;
};

std::vector<std::string> causesOf(const Neighbour& miss, const Pipeline& wanted)
{
    std::vector<std::string> paths;
    for (const FieldPair& pair : miss.fields) {
        if (miss.verdict == Verdict::derivable || isFixedByCompiling(wanted, pair.to.slot))
            paths.push_back(pair.to.path);
    }
    for (const FieldPair& pair : paths.empty() ? std::span(miss.fields) : std::span<const FieldPair>())
        paths.push_back(pair.to.path);
    if (miss.pipeline == noPipeline)
        paths.emplace_back(wanted.isReadable ? "(no shader in common)" : "(damaged in the capture)");
    return paths;
}

} // namespace

std::string_view name(Verdict verdict)
{
    return verdict == Verdict::covered ? "covered" : verdict == Verdict::derivable ? "derivable" : "needs_compile";
}

std::vector<Neighbour> nearest(const Archive& shipped, const Archive& capture, const Pipeline& wanted, std::size_t most)
{
    std::vector<PipelineIndex> all(shipped.size());
    std::iota(all.begin(), all.end(), 0);
    return closestAmong(shipped, all, capture, wanted, most);
}

Result<Coverage> coverageOf(const Archive& shipped, const Archive& capture, Job& job)
{
    ShippedIndex index(shipped);
    Coverage coverage;
    std::map<std::pair<std::string, bool>, std::uint64_t> misses;
    for (const Pipeline& wanted : capture.pipelines()) {
        KILN_CHECK(job.advance("Looking for each pipeline", coverage.closest.size(), capture.size()));
        const Neighbour& closest = coverage.closest.emplace_back(index.closestTo(capture, wanted));
        coverage.counts[closest.verdict] += 1;
        for (std::string& path : causesOf(closest, wanted))
            ++misses[{std::move(path), closest.verdict == Verdict::needsCompile}];
    }
    for (const auto& [cause, count] : misses)
        coverage.causes.push_back({cause.first, count, cause.second});
    std::ranges::stable_sort(coverage.causes, std::greater(), &Coverage::Cause::misses);
    return coverage;
}

Result<std::vector<std::string>> addCoveringVariants(RecipeEditor& editor, const Archive& shipped,
                                                     std::span<const Neighbour> misses)
{
    std::vector<std::string> names;
    std::map<PipelineIndex, std::vector<Settings>> added;
    for (const Neighbour& miss : misses) {
        if (miss.verdict != Verdict::derivable || std::ranges::count(added[miss.pipeline], miss.variant))
            continue;
        added[miss.pipeline].push_back(miss.variant);
        const std::string& base = shipped[miss.pipeline].name;
        KILN_CHECK(editor.createVariant(
            base, names.emplace_back(editor.unusedName(base + '/' + miss.variant.front().asName())), miss.variant));
    }
    return names;
}

} // namespace psokiln
