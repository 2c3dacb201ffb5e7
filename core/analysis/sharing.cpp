#include "analysis/sharing.h"

#include "analysis/diff.h"
#include "model/parallel.h"

#include <numeric>
#include <set>

namespace psokiln {

PipelineCounts countByStatus(const Archive& archive)
{
    PipelineCounts counts{archive.size()};
    for (const Pipeline& pipeline : archive.pipelines())
        counts.byStatus[pipeline.status] += 1;
    return counts;
}

int SharingTotals::percentSaved() const
{
    return unsharedBytes == 0 ? 0 : static_cast<int>(100 * (unsharedBytes - bytes) / unsharedBytes);
}

Sharing::Sharing(const Archive& archive)
{
    auto counting = alongside([&] { countPipelines(archive); });
    indexUsers(archive);
    sumComponents(archive);
    counting.get();
}

std::span<const PipelineIndex> Sharing::users(ComponentIndex component) const
{
    return std::span(m_users).subspan(m_firstUser[component], m_firstUser[component + 1] - m_firstUser[component]);
}

void Sharing::indexUsers(const Archive& archive)
{
    m_firstUser.resize(archive.components.size() + 1);
    for (const Pipeline& pipeline : archive.pipelines())
        pipeline.forEachComponent([&](ComponentIndex component) { ++m_firstUser[component + 1]; });
    std::partial_sum(m_firstUser.begin(), m_firstUser.end(), m_firstUser.begin());

    m_users.resize(m_firstUser.back());
    std::vector<std::size_t> next = m_firstUser;
    for (PipelineIndex pipeline = 0; pipeline < archive.size(); ++pipeline)
        archive[pipeline].forEachComponent([&](ComponentIndex component) { m_users[next[component]++] = pipeline; });
}

PipelineBytes Sharing::bytes(const Archive& archive, PipelineIndex pipeline) const
{
    PipelineBytes sum;
    archive[pipeline].forEachComponent([&](ComponentIndex component) {
        (users(component).size() == 1 ? sum.exclusive : sum.shared) += archive.components[component].size;
    });
    return sum;
}

void Sharing::sumComponents(const Archive& archive)
{

    for (ComponentIndex index = 0; index < archive.components.size(); ++index) {
        const Component& component = archive.components[index];
        const auto its = users(index);
        if (its.empty() && !component.isLoose)
            continue;
        m_components.push_back(index);
        if (component.status == Status::incomplete) // Only referred to: it is not in the archive.
            continue;
        for (SharingTotals* totals : {&m_byKind[component.kind], &m_totals}) {
            totals->unique += 1;
            totals->references += its.size();
            totals->bytes += component.size;
            totals->unsharedBytes += component.size * std::max<std::uint64_t>(its.size(), 1);
        }
    }
}

void Sharing::countPipelines(const Archive& archive)
{
    HashIndex firstMembers;
    const auto familyOf = [&](const Pipeline& pipeline) {
        const SlotComponents components = familyComponents(pipeline);
        const auto hash = static_cast<std::uint64_t>(pso::contentIdOf(components));
        const PipelineIndex first = firstMembers.find(
            hash, [&](PipelineIndex other) { return familyComponents(archive[other]) == components; });
        if (first != HashIndex::none)
            return m_families[first];
        firstMembers.add(hash, static_cast<PipelineIndex>(m_families.size()));
        return static_cast<std::uint32_t>(m_counts.families++);
    };
    m_families.reserve(archive.size());
    std::uint64_t fullMembers = 0;
    for (const Pipeline& pipeline : archive.pipelines()) {
        m_counts.graphics += pipeline.kind == PipelineKind::graphics;
        m_counts.compute += pipeline.kind == PipelineKind::compute;
        m_counts.rayTracing += pipeline.kind == PipelineKind::rayTracing;
        m_counts.variants += pipeline.isVariant();
        m_counts.byStatus[pipeline.status] += 1;
        const bool hasFamily = pipeline.kind == PipelineKind::graphics && pipeline.isReadable;
        fullMembers += hasFamily && !pipeline.isVariant();
        m_families.push_back(hasFamily ? familyOf(pipeline) : noFamily);
    }
    m_counts.total = archive.size();

    m_counts.couldBeVariants = fullMembers - std::min(fullMembers, m_counts.families);
}

std::vector<PipelineIndex> closestBySharedBytes(const Archive& archive, const Sharing& sharing,
                                                std::span<const PipelineIndex> pipelines, std::size_t most)
{
    std::set<ComponentIndex> own;
    for (const PipelineIndex pipeline : pipelines)
        archive[pipeline].forEachComponent([&](ComponentIndex component) { own.insert(component); });

    // A component that nearly everything uses tells little apart, so only its first users are tried.
    constexpr std::size_t mostUsersTried = 1000;
    std::vector<PipelineIndex> candidates;
    for (const ComponentIndex component : own) {
        const auto users = sharing.users(component);
        std::ranges::copy_if(users.first(std::min(users.size(), mostUsersTried)), std::back_inserter(candidates),
                             [&](PipelineIndex user) { return std::ranges::find(pipelines, user) == pipelines.end(); });
    }
    std::ranges::sort(candidates);
    candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());

    std::vector<std::pair<std::uint64_t, PipelineIndex>> ranked;
    for (const PipelineIndex candidate : candidates) {
        std::uint64_t common = 0;
        archive[candidate].forEachComponent(
            [&](ComponentIndex each) { common += own.contains(each) ? archive.components[each].size : 0; });
        if (common > 0)
            ranked.emplace_back(~common, candidate);
    }
    std::ranges::sort(ranked);
    std::vector<PipelineIndex> closest(std::min(most, ranked.size()));
    for (std::size_t i = 0; i < closest.size(); ++i)
        closest[i] = ranked[i].second;
    return closest;
}

} // namespace psokiln
