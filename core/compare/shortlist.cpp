#include "compare/shortlist.h"

#include "base/lists.h"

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
            distance += remembered(m_byComponent, pipeline.components[slot], [&] {
                const State group = m_archive.group(slot, pipeline.components[slot]);
                return static_cast<int>(std::ranges::count_if(pso::fieldsOf(slot), [&](const Field* field) {
                    return group.get(*field) != m_wanted.group(slot).get(*field);
                }));
            });
        }
        return distance;
    }

private:
    const Archive& m_archive;
    PipelineState m_wanted;
    std::unordered_map<ComponentIndex, int> m_byComponent;
};

struct Ranked {
    int distance;
    int values;
    PipelineIndex pipeline;
    auto operator<=>(const Ranked&) const = default;
};

/// The `most` closest, and all that tie with the last of them. `measure` may stop counting past the limit that it gets.
std::vector<Ranked> closestBy(const auto& measure, std::span<const PipelineIndex> candidates, std::size_t most)
{
    std::priority_queue<int> least;
    int limit = std::numeric_limits<int>::max();
    std::vector<Ranked> ranked;
    for (const PipelineIndex index : candidates) {
        const int distance = measure(index, limit);
        if (distance > limit)
            continue;
        ranked.push_back({distance, 0, index});
        least.push(distance);
        if (least.size() > most) {
            least.pop();
            limit = least.top();
        }
    }
    std::erase_if(ranked, [&](const Ranked& each) { return each.distance > limit; });
    return ranked;
}

constexpr int weightOf(Slot slot)
{
    return pso::stageOf(slot) ? 10 : 1;
}

} // namespace

bool isFixedByCompiling(const Pipeline& pipeline, Slot slot)
{
    return slot != Slot::hints && !pso::isDerivable(pipeline.kind, slot);
}

RoughRanking::Numbered RoughRanking::Numbered::of(const ShaderVariant& variant, const auto& numberOf)
{
    Numbered numbered{numberOf(variant.shader), numberOf(variant.pass), mapped(variant.keywords, numberOf)};
    std::ranges::sort(numbered.keywords);
    return numbered;
}

std::uint64_t RoughRanking::Numbered::keywordBits() const
{
    std::uint64_t bits = 0;
    for (const std::uint32_t keyword : keywords)
        bits ^= std::uint64_t{1} << keyword % 64;
    return bits;
}

class RoughRanking::Distance {
public:
    Distance(const RoughRanking& ranking, const Archive& capture, const Pipeline& wanted)
        : m_ranking(ranking), m_wanted(wanted)
    {
        if (const ShaderVariant variant = ShaderVariant::of(capture, wanted); !variant.shader.empty()) {
            auto unused = static_cast<std::uint32_t>(ranking.m_numbers.size());
            m_variant = Numbered::of(variant, [&](const std::string& name) {
                const auto known = ranking.m_numbers.find(name);
                return known == ranking.m_numbers.end() ? unused++ : known->second;
            });
            m_keywordBits = m_variant->keywordBits();
        }
        for (const Slot slot : pso::allSlots) {
            if (isFixedByCompiling(wanted, slot)) // Most pipelines differ in the variant, so it is counted first.
                m_compiled.emplace(ShaderVariant::isIn(wanted, slot) ? m_compiled.begin() : m_compiled.end(), slot,
                                   capture.idOf(wanted.components[slot]));
        }
    }

    /// Never more than to(), and mostly the same. It does not read the pipeline, and stops counting past the limit.
    int atLeast(PipelineIndex index, int limit) const
    {
        const int keywords = m_variant ? std::popcount(m_keywordBits ^ m_ranking.m_keywordBits[index]) : 0;
        int least = keywords > 0 ? keywords + weightOf(m_compiled.front().first) : 0;
        for (std::size_t i = keywords > 0; i < m_compiled.size() && least <= limit; ++i) {
            const auto& [slot, id] = m_compiled[i];
            if (m_ranking.m_endsOfIds[index][slot] != static_cast<std::uint8_t>(id))
                least += weightOf(slot);
        }
        return least;
    }

    int to(PipelineIndex index) const
    {
        const Pipeline& have = m_ranking.m_shipped[index];
        int distance = have.kind == m_wanted.kind && have.api == m_wanted.api ? 0 : 1000;
        for (const auto& [slot, id] : m_compiled) {
            if (m_ranking.m_shipped.idOf(have.components[slot]) != id)
                distance += weightOf(slot);
        }
        if (!m_variant)
            return distance;

        const Numbered& variant = m_ranking.m_variants.at(ShaderVariant::componentOf(have));
        m_changes.clear();
        std::ranges::set_symmetric_difference(variant.keywords, m_variant->keywords, std::back_inserter(m_changes));
        return distance + (variant.shader != m_variant->shader ? 10'000 : 0) +
               (variant.pass != m_variant->pass ? 1000 : 0) + static_cast<int>(m_changes.size());
    }

private:
    const RoughRanking& m_ranking;
    const Pipeline& m_wanted;
    std::optional<Numbered> m_variant;
    std::uint64_t m_keywordBits = 0;
    std::vector<std::pair<Slot, ContentId>> m_compiled;
    mutable std::vector<std::uint32_t> m_changes; // Kept to save allocating it for each pipeline.
};

RoughRanking::RoughRanking(const Archive& shipped)
    : m_shipped(shipped), m_keywordBits(shipped.size()), m_endsOfIds(shipped.size())
{
    const auto numberOf = [this](const std::string& name) {
        return m_numbers.try_emplace(name, m_numbers.size()).first->second;
    };
    for (PipelineIndex i = 0; i < shipped.size(); ++i) {
        if (!isUsable(shipped[i].status))
            continue;
        const auto [entry, isNew] = m_variants.try_emplace(ShaderVariant::componentOf(shipped[i]));
        if (isNew)
            entry->second = Numbered::of(ShaderVariant::of(shipped, shipped[i]), numberOf);
        m_keywordBits[i] = entry->second.keywordBits();
        for (const Slot slot : pso::allSlots)
            m_endsOfIds[i][slot] = static_cast<std::uint8_t>(shipped.idOf(shipped[i].components[slot]));
    }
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
    const Distance distance(*this, capture, wanted);
    std::vector<Ranked> ranked =
        closestBy([&](PipelineIndex index, int limit) { return distance.atLeast(index, limit); }, candidates, most);
    const auto isExact = [&](const Ranked& each) { return distance.to(each.pipeline) == each.distance; };
    if (!std::ranges::all_of(ranked, isExact)) {
        const auto exactly = [&](PipelineIndex index, int limit) {
            const int least = distance.atLeast(index, limit);
            return least > limit ? least : distance.to(index);
        };
        ranked = closestBy(exactly, candidates, most);
    }

    ValueDistance values(m_shipped, capture.state(wanted));
    for (Ranked& each : ranked)
        each.values = values.to(m_shipped[each.pipeline]);
    std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(most));

    return mapped(std::span(ranked).first(most), &Ranked::pipeline);
}

} // namespace psokiln
