#include "analysis/shortlist.h"

#include <queue>

#include <bit>

namespace psokiln {
namespace {

/// Counts the stored values in which pipelines differ from one, decoding each distinct group once.
class ValueDistance {
public:
    ValueDistance(const Archive& archive, PipelineState wanted) : m_archive(archive), m_wanted(std::move(wanted)) {}

    int to(const Pipeline& pipeline)
    {
        int distance = 0;
        for (const Slot slot : pso::allSlots) {
            if (!pso::holdsState(slot) || slot == Slot::hints || pipeline.components[slot] == noComponent)
                continue;
            const auto [known, isNew] = m_byComponent.try_emplace(pipeline.components[slot]);
            if (isNew) {
                const State group = m_archive.group(slot, pipeline.components[slot]);
                known->second = static_cast<int>(std::ranges::count_if(pso::fieldsOf(slot), [&](const Field* field) {
                    return group.get(*field) != m_wanted.group(slot).get(*field);
                }));
            }
            distance += known->second;
        }
        return distance;
    }

private:
    const Archive& m_archive;
    PipelineState m_wanted;
    std::unordered_map<ComponentIndex, int> m_byComponent;
};

ContentId idInSlot(const Archive& archive, const Pipeline& pipeline, Slot slot)
{
    return pipeline.components[slot] == noComponent ? ContentId{} : archive.components[pipeline.components[slot]].id;
}

} // namespace

bool isFixedByCompiling(const Pipeline& pipeline, Slot slot)
{
    return slot != Slot::hints && !pso::isDerivable(pipeline.kind, slot);
}

class RoughRanking::Distance {
public:
    Distance(const RoughRanking& ranking, const Archive& capture, const Pipeline& wanted)
        : m_ranking(ranking),
          m_wanted(wanted),
          m_variant(ShaderVariant::of(capture, wanted)),
          m_keywordBits(ranking.keywordBits(m_variant))
    {
        for (const Slot slot : pso::allSlots) {
            if (isFixedByCompiling(wanted, slot))
                m_compiled.emplace_back(slot, idInSlot(capture, wanted, slot));
        }
    }

    /// It stops counting once it is past the limit, which most pipelines are after one comparison.
    int to(PipelineIndex index, int limit = std::numeric_limits<int>::max()) const
    {
        const bool hasVariant = !m_variant.shader.empty();
        const int keywordsAtLeast = hasVariant ? std::popcount(m_keywordBits ^ m_ranking.m_keywordBits[index]) : 0;
        if (keywordsAtLeast > limit)
            return keywordsAtLeast;

        const Pipeline& have = m_ranking.m_shipped[index];
        int distance = have.kind == m_wanted.kind && have.api == m_wanted.api ? 0 : 1000;
        for (const auto& [slot, id] : m_compiled) {
            if (idInSlot(m_ranking.m_shipped, have, slot) != id)
                distance += pso::stageOf(slot) ? 10 : 1;
        }
        if (!hasVariant || distance + keywordsAtLeast > limit)
            return distance + keywordsAtLeast;

        const ShaderVariant& variant = m_ranking.m_variants.at(have.components[materialSlot]);
        return distance + (variant.shader != m_variant.shader ? 10'000 : 0) +
               (variant.pass != m_variant.pass ? 1000 : 0) +
               static_cast<int>(countKeywordChanges(variant.keywords, m_variant.keywords));
    }

private:
    const RoughRanking& m_ranking;
    const Pipeline& m_wanted;
    ShaderVariant m_variant;
    std::uint64_t m_keywordBits;
    std::vector<std::pair<Slot, ContentId>> m_compiled;
};

RoughRanking::RoughRanking(const Archive& shipped) : m_shipped(shipped), m_keywordBits(shipped.size())
{
    for (PipelineIndex i = 0; i < shipped.size(); ++i) {
        if (!isUsable(shipped[i].status))
            continue;
        const auto [entry, isNew] = m_variants.try_emplace(shipped[i].components[materialSlot]);
        if (isNew) {
            entry->second = ShaderVariant::of(shipped, shipped[i]);
            for (const std::string& keyword : entry->second.keywords)
                m_keywordNumbers.try_emplace(keyword, m_keywordNumbers.size());
        }
        m_keywordBits[i] = keywordBits(entry->second);
    }
}

/// Keywords may share a bit, so two variants differ in at least as many keywords as bits.
std::uint64_t RoughRanking::keywordBits(const ShaderVariant& variant) const
{
    std::uint64_t bits = 0;
    for (const std::string& keyword : variant.keywords) {
        if (const auto number = m_keywordNumbers.find(keyword); number != m_keywordNumbers.end())
            bits ^= std::uint64_t{1} << number->second % 64;
    }
    return bits;
}

int RoughRanking::distance(PipelineIndex have, const Archive& capture, const Pipeline& wanted) const
{
    return Distance(*this, capture, wanted).to(have);
}

std::vector<PipelineIndex> RoughRanking::shortlist(std::span<const PipelineIndex> candidates, const Archive& capture,
                                                   const Pipeline& wanted, std::size_t most) const
{
    if (candidates.size() <= most)
        return {candidates.begin(), candidates.end()};
    struct Ranked {
        int distance;
        int values;
        PipelineIndex pipeline;
        auto operator<=>(const Ranked&) const = default;
    };
    const Distance distance(*this, capture, wanted);
    ValueDistance values(m_shipped, capture.state(wanted));
    std::priority_queue<Ranked> closest;
    int limit = std::numeric_limits<int>::max();
    std::vector<Ranked> ranked;
    for (const PipelineIndex index : candidates) {
        const Ranked each{distance.to(index, limit), 0, index};
        if (each.distance > limit)
            continue;
        ranked.push_back(each);
        closest.push(each);
        if (closest.size() > most) {
            closest.pop();
            limit = closest.top().distance;
        }
    }
    std::erase_if(ranked, [&](const Ranked& each) { return each.distance > limit; });
    for (Ranked& each : ranked)
        each.values = values.to(m_shipped[each.pipeline]);
    std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(most));

    std::vector<PipelineIndex> pipelines(most);
    std::ranges::transform(std::span(ranked).first(most), pipelines.begin(), &Ranked::pipeline);
    return pipelines;
}

} // namespace psokiln
