#include "compare/nearest.h"

#include "base/parallel.h"
#include "compare/shortlist.h"
#include "model/combine.h"
#include "pso/text.h"
#include "query/labels.h"
#include "state/state_cache.h"

#include <set>

namespace psokiln {
namespace {

/// Judging takes time, so only this many more are judged than are asked for.
std::size_t judgedFor(std::size_t most)
{
    return 2 * most + 14;
}

Neighbour judge(const Archive& shipped, PipelineIndex index, const PipelineState& wanted)
{
    PipelineState state = shipped.state(shipped[index]);
    Neighbour result{index, Verdict::needsCompile, diffFields(state, wanted, Comparison::effect)};
    result.variant = settingsFor(result.fields, state, wanted);
    applyOverrides(state, overridesFor(state, result.variant).value_or(pso::FieldValues()));
    if (state.kind == wanted.kind && diffFields(state, wanted, Comparison::effect).empty())
        result.verdict = result.fields.empty() ? Verdict::covered : Verdict::derivable;
    else
        result.variant.clear();
    return result;
}

std::vector<Neighbour> closestAmong(const Archive& shipped, const RoughRanking& ranking,
                                    std::span<const PipelineIndex> shortlist, const Archive& capture,
                                    const Pipeline& wanted)
{
    const PipelineState state = capture.state(wanted);
    std::map<std::tuple<Verdict, int, std::size_t, PipelineIndex>, Neighbour> ranked;
    for (const PipelineIndex index : shortlist) {
        Neighbour judged = judge(shipped, index, state);
        const std::tuple rank(judged.verdict, ranking.distance(index, capture, wanted), judged.fields.size(), index);
        ranked.emplace(rank, std::move(judged));
    }
    return mapped(ranked, [](const auto& entry) { return entry.second; });
}

ContentId contentKey(const Archive& archive, const Pipeline& pipeline)
{
    static constexpr SlotSet allButHints = slotsWhere([](Slot slot) { return slot != Slot::hints; });
    return keyOfSlots(archive, pipeline, allButHints);
}

ContentId familyKey(const Archive& archive, const Pipeline& pipeline)
{
    return keyOfSlots(archive, pipeline, slotsWhere([&](Slot slot) { return isFixedByCompiling(pipeline, slot); }));
}

/// Pipelines of one effect have the same of this, however their state is spelled.
ContentId keyWithoutState(const Archive& archive, const Pipeline& pipeline)
{
    static constexpr SlotSet stateless = slotsWhere([](Slot slot) { return !pso::holdsState(slot); });
    return keyOfSlots(archive, pipeline, stateless);
}

std::vector<ContentId> shadersOf(const Archive& archive, const Pipeline& pipeline)
{
    std::vector<ContentId> ids;
    pipeline.forEachComponent([&](ComponentIndex component) {
        if (archive.components[component].kind == ComponentKind::shader || component == mainShader(pipeline))
            ids.push_back(archive.components[component].id);
    });
    // A shader variant has its shader in common with those that have other keywords, or are for another pass.
    if (const ShaderVariant variant = ShaderVariant::of(archive, pipeline); !variant.shader.empty()) {
        for (const std::string& name : {variant.shader, variant.shader + '\n' + variant.pass})
            ids.push_back(pso::contentId(pso::asBytes(name)));
    }
    return ids;
}

/// The usable pipelines of an archive, in groups that have one key.
class Groups {
public:
    Groups(const Archive& archive, ContentId (*keyOf)(const Archive&, const Pipeline&))
        : m_keys(tabulate(archive.size(), [&](PipelineIndex each) { return keyOf(archive, archive[each]); })),
          m_next(archive.size(), noPipeline)
    {
        std::vector<PipelineIndex> last(archive.size()); // Each group's last member, at its first's index.
        m_index.reserve(archive.size());
        for (PipelineIndex i = 0; i < archive.size(); ++i) {
            if (!isUsable(archive[i].status))
                continue;
            if (const PipelineIndex known = first(m_keys[i]); known != noPipeline) {
                m_next[std::exchange(last[known], i)] = i;
            } else {
                m_index.add(static_cast<std::uint64_t>(m_keys[i]), i);
                m_firsts.push_back(last[i] = i);
            }
        }
    }

    std::span<const PipelineIndex> firsts() const { return m_firsts; }

    PipelineIndex first(ContentId key) const
    {
        return m_index.find(static_cast<std::uint64_t>(key), [&](PipelineIndex each) { return m_keys[each] == key; });
    }

    std::vector<PipelineIndex> members(PipelineIndex first) const
    {
        std::vector<PipelineIndex> members;
        for (PipelineIndex each = first; each != noPipeline; each = m_next[each])
            members.push_back(each);
        return members;
    }

private:
    std::vector<ContentId> m_keys;
    std::vector<PipelineIndex> m_next;
    std::vector<PipelineIndex> m_firsts;
    HashIndex m_index;
};

/// For pipelines that were not shipped as they are, finds candidates without looking at every one that was.
class ShippedFamilies {
public:
    /// What one thread has worked out so far.
    struct Memory {
        StateCache states;
        std::unordered_map<PipelineIndex, std::unordered_map<ContentId, PipelineIndex>> effectsByGroup;
        std::unordered_map<ContentId, std::vector<PipelineIndex>> shortlists;
    };

    explicit ShippedFamilies(const Archive& shipped)
        : m_shipped(shipped),
          m_ranking(shipped),
          m_families(shipped, familyKey),
          m_sameShaders(shipped, keyWithoutState)
    {
        for (const PipelineIndex first : m_families.firsts()) {
            const std::vector<PipelineIndex> members = m_families.members(first);
            for (const ContentId shader : shadersOf(shipped, shipped[first])) {
                m_byShader[shader].families += 1;
                std::ranges::copy(members, std::back_inserter(m_byShader[shader].pipelines));
            }
        }
        for (auto& [shader, users] : m_byShader) {
            sortUnique(users.pipelines);
        }
    }

    const RoughRanking& ranking() const { return m_ranking; }

    Neighbour closestTo(const Archive& capture, const Pipeline& wanted, Memory& memory) const
    {
        if (!wanted.isReadable)
            return {};
        if (const PipelineIndex twin = withSameEffect(capture, wanted, memory); twin != noPipeline)
            return {twin, Verdict::covered};
        const auto& shortlist = remembered(memory.shortlists, keyOfWhatIsKnown(capture, wanted),
                                           [&] { return shortlistFor(capture, wanted); });
        std::vector<Neighbour> closest = closestAmong(m_shipped, m_ranking, shortlist, capture, wanted);
        return closest.empty() ? Neighbour() : std::move(closest.front());
    }

private:
    struct Users {
        std::size_t families = 0;
        std::vector<PipelineIndex> pipelines; ///< Sorted.
    };

    /// One new shader is as far from all that shipped as another, so pipelines that differ only so share a shortlist.
    ContentId keyOfWhatIsKnown(const Archive& capture, const Pipeline& wanted) const
    {
        const auto isNewShader = [&](Slot slot) {
            const ComponentIndex index = wanted.components[slot];
            return index != noComponent && capture.components[index].kind == ComponentKind::shader &&
                   !m_byShader.contains(capture.components[index].id);
        };
        const SlotSet known = slotsWhere([&](Slot slot) { return slot != Slot::hints && !isNewShader(slot); });
        std::vector<ContentId> ids{keyOfSlots(capture, wanted, known)};
        for (const Slot slot : pso::allSlots)
            ids.push_back(ContentId{isNewShader(slot) ? 1U : 0U});
        return pso::contentIdOf(ids);
    }

    std::vector<PipelineIndex> shortlistFor(const Archive& capture, const Pipeline& wanted) const
    {
        const auto bestOf = [&](std::span<const PipelineIndex> candidates) {
            return m_ranking.shortlist(candidates, capture, wanted, judgedFor(1));
        };
        if (const PipelineIndex family = m_families.first(familyKey(capture, wanted)); family != noPipeline)
            return bestOf(m_families.members(family));

        std::vector<const Users*> lists;
        for (const ContentId shader : shadersOf(capture, wanted)) {
            if (const auto users = m_byShader.find(shader); users != m_byShader.end())
                lists.push_back(&users->second);
        }
        std::ranges::stable_sort(lists, {}, &Users::families);
        // A shader that most pipelines have says little, so it counts only where there is no rarer one.
        constexpr std::size_t common = 1024;
        if (!lists.empty() && lists.front()->families > common)
            return bestOf(lists.front()->pipelines);
        std::vector<PipelineIndex> candidates;
        for (const Users* users : lists) {
            if (users->families <= common)
                std::ranges::set_union(std::exchange(candidates, {}), users->pipelines, std::back_inserter(candidates));
        }
        return bestOf(candidates);
    }

    PipelineIndex withSameEffect(const Archive& capture, const Pipeline& wanted, Memory& memory) const
    {
        const PipelineIndex group = m_sameShaders.first(keyWithoutState(capture, wanted));
        if (group == noPipeline)
            return noPipeline;
        auto& members = memory.effectsByGroup[group];
        for (const PipelineIndex member : members.empty() ? m_sameShaders.members(group) : std::vector<PipelineIndex>())
            members.emplace(memory.states.effectOf(EncodedState::of(m_shipped, m_shipped[member])), member);
        const auto found = members.find(memory.states.effectOf(EncodedState::of(capture, wanted)));
        return found == members.end() ? noPipeline : found->second;
    }

    const Archive& m_shipped;
    RoughRanking m_ranking;
    Groups m_families;
    Groups m_sameShaders;
    std::unordered_map<ContentId, Users> m_byShader;
};

Neighbour twinOf(const Groups& byContent, const Archive& capture, const Pipeline& wanted)
{
    const PipelineIndex twin = wanted.isReadable ? byContent.first(contentKey(capture, wanted)) : noPipeline;
    return twin == noPipeline ? Neighbour() : Neighbour{twin, Verdict::covered};
}

/// For each pipeline of the capture, a shipped one of the same content if there is one.
Result<std::vector<Neighbour>> findTwins(const Archive& shipped, const Archive& capture, Job& job)
{
    const Groups byContent(shipped, contentKey);
    std::vector<Neighbour> twins(capture.size());
    KILN_CHECK(forEachBlock(capture.size(), "Looking for each pipeline", job, [&](const Block& block) {
        for (std::size_t i = block.first; i < block.end; ++i)
            twins[i] = twinOf(byContent, capture, capture[i]);
    }));
    return twins;
}

Result<> findClosestForTheRest(const Archive& shipped, const Archive& capture, Coverage& coverage, Job& job)
{
    const std::vector<PipelineIndex> rest = coverage.misses();
    if (rest.empty())
        return {};
    const ShippedFamilies families(shipped);
    return forEachInParallel(rest.size(), "Looking for what is closest", job, [&] {
        return [&, memory = ShippedFamilies::Memory()](std::size_t i) mutable {
            coverage.closest[rest[i]] = families.closestTo(capture, capture[rest[i]], memory);
        };
    });
}

std::vector<std::string> keywordsInOne(const FieldPair& pair)
{
    std::set<std::string> keywords;
    for (const ListedField* side : {&pair.from, &pair.to}) {
        for (const std::string_view each : pso::split(side->value.text, ' ')) {
            if (const auto [entry, isNew] = keywords.insert(fmt::format("keyword={}", each)); !isNew)
                keywords.erase(entry);
        }
    }
    return {keywords.begin(), keywords.end()};
}

std::vector<std::string> causesOf(const Neighbour& miss, const Pipeline& wanted)
{
    std::vector<std::string> paths;
    for (const FieldPair& pair : miss.fields) {
        if (pair.to.path == "material.keywords")
            std::ranges::copy(keywordsInOne(pair), std::back_inserter(paths));
        else if (!pair.to.field && ShaderVariant::isIn(wanted, pair.to.slot))
            continue; // A shader variant's hashes follow from its keywords.
        else if (miss.verdict == Verdict::derivable || isFixedByCompiling(wanted, pair.to.slot))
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
    if (!wanted.isReadable)
        return {};
    const std::vector<PipelineIndex> usable =
        indexesWhere(shipped.size(), [&](PipelineIndex i) { return isUsable(shipped[i].status); });
    const ShippedFamilies families(shipped);
    const std::vector<PipelineIndex> shortlist = families.ranking().shortlist(usable, capture, wanted, judgedFor(most));
    std::vector<Neighbour> neighbours = closestAmong(shipped, families.ranking(), shortlist, capture, wanted);

    // The first is found as it is for a whole capture, so that the two always agree.
    ShippedFamilies::Memory memory;
    Neighbour first = twinOf(Groups(shipped, contentKey), capture, wanted);
    if (first.verdict != Verdict::covered)
        first = families.closestTo(capture, wanted, memory);
    if (first.pipeline != noPipeline) {
        std::erase_if(neighbours, [&](const Neighbour& each) { return each.pipeline == first.pipeline; });
        neighbours.insert(neighbours.begin(), std::move(first));
    }
    neighbours.resize(std::min(neighbours.size(), most));
    return neighbours;
}

Result<Coverage> coverageOf(const Archive& shipped, const Archive& capture, Job& job)
{
    Coverage coverage;
    KILN_TRY(coverage.closest, findTwins(shipped, capture, job));
    KILN_CHECK(findClosestForTheRest(shipped, capture, coverage, job));
    std::map<std::pair<std::string, bool>, std::vector<PipelineIndex>> misses;
    for (PipelineIndex i = 0; i < capture.size(); ++i) {
        const Neighbour& closest = coverage.closest[i];
        coverage.counts[closest.verdict] += 1;
        for (std::string& path : causesOf(closest, capture[i]))
            misses[{std::move(path), closest.verdict == Verdict::needsCompile}].push_back(i);
    }
    for (auto& [cause, pipelines] : misses)
        coverage.causes.push_back({cause.first, pipelines.size(), cause.second, std::move(pipelines)});
    std::ranges::stable_sort(coverage.causes, std::greater(), &Coverage::Cause::misses);
    return coverage;
}

} // namespace psokiln
