#include "analysis/sharing.h"

#include "analysis/diff.h"
#include "model/parallel.h"

#include <numeric>
#include <set>

namespace psokiln {
namespace {

bool hasFamily(const Pipeline& pipeline)
{
    return pipeline.kind == PipelineKind::graphics && pipeline.isReadable;
}

bool areKin(const Pipeline& a, const Pipeline& b)
{
    return hasFamily(a) == hasFamily(b) && (!hasFamily(a) || familyComponents(a) == familyComponents(b));
}

/// The pipelines that may differ from those of `earlier`, or that it lacks.
std::vector<PipelineIndex> unsharedPipelines(const Archive& archive, const Archive& earlier)
{
    constexpr PipelineIndex chunkSize = ChunkedVector<Pipeline>::chunkSize;
    std::vector<PipelineIndex> unshared;
    for (PipelineIndex first = 0; first < archive.size(); first += chunkSize) {
        if (first < earlier.size() && &archive[first] == &earlier[first])
            continue;
        for (PipelineIndex i = first; i < std::min(first + chunkSize, archive.size()); ++i)
            unshared.push_back(i);
    }
    return unshared;
}

} // namespace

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

Sharing::Sharing(const Archive& archive, const Archive& earlier, const Sharing& ofEarlier) : Sharing(ofEarlier)
{
    const std::vector<PipelineIndex> changed = unsharedPipelines(archive, earlier);
    if (archive.size() < earlier.size() || changed.size() > std::max<std::size_t>(archive.size() / 4, 4 * blockSize)) {
        *this = Sharing(archive);
        return;
    }
    updateUsers(archive, earlier, changed);
    sumComponents(archive);
    if (!updateCounts(archive, earlier, changed))
        countPipelines(archive);
}

void Sharing::indexUsers(const Archive& archive)
{
    std::vector<std::size_t> next(archive.components.size() + 1);
    for (const Pipeline& pipeline : archive.pipelines())
        pipeline.forEachComponent([&](ComponentIndex component) { ++next[component + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());

    const auto all = std::make_shared<std::vector<PipelineIndex>>(next.back());
    m_lists = {all};
    m_users.resize(archive.components.size());
    for (std::size_t i = 0; i < m_users.size(); ++i)
        m_users[i] = std::span(*all).subspan(next[i], next[i + 1] - next[i]);
    for (PipelineIndex pipeline = 0; pipeline < archive.size(); ++pipeline)
        archive[pipeline].forEachComponent([&](ComponentIndex component) { (*all)[next[component]++] = pipeline; });
}

void Sharing::updateUsers(const Archive& archive, const Archive& earlier, std::span<const PipelineIndex> changed)
{
    struct Move {
        PipelineIndex pipeline;
        bool joins;
    };
    std::map<ComponentIndex, std::vector<Move>> moves;
    for (const PipelineIndex i : changed) {
        const bool isOld = i < earlier.size();
        if (isOld && earlier[i].components == archive[i].components && earlier[i].attached == archive[i].attached)
            continue;
        const auto note = [&](ComponentIndex component, bool joins) {
            std::vector<Move>& its = moves[component];
            if (joins && !its.empty() && its.back().pipeline == i && !its.back().joins)
                its.pop_back(); // It stays.
            else
                its.push_back({i, joins});
        };
        if (isOld)
            earlier[i].forEachComponent([&](ComponentIndex component) { note(component, false); });
        archive[i].forEachComponent([&](ComponentIndex component) { note(component, true); });
    }

    m_users.resize(archive.components.size());
    for (const auto& [component, its] : moves) {
        if (its.empty() || component >= m_users.size())
            continue;
        const auto list = std::make_shared<std::vector<PipelineIndex>>();
        list->reserve(m_users[component].size() + its.size());
        auto rest = m_users[component];
        for (const auto& [pipeline, joins] : its) {
            const auto at = std::ranges::lower_bound(rest, pipeline);
            list->insert(list->end(), rest.begin(), at);
            rest = {joins ? at : std::next(at), rest.end()};
            if (joins)
                list->push_back(pipeline);
        }
        list->insert(list->end(), rest.begin(), rest.end());
        m_users[component] = *m_lists.emplace_back(list);
    }
}

PipelineBytes Sharing::bytes(const Archive& archive, PipelineIndex pipeline) const
{
    PipelineBytes sum;
    archive[pipeline].forEachComponent([&](ComponentIndex component) {
        (users(component).size() == 1 ? sum.exclusive : sum.shared) += m_sizes[component];
    });
    return sum;
}

std::vector<PipelineIndex> Sharing::variantsOf(PipelineIndex base) const
{
    std::vector<PipelineIndex> variants;
    for (PipelineIndex i = 0; i < m_bases.size(); ++i) {
        if (m_bases[i] == base)
            variants.push_back(i);
    }
    return variants;
}

void Sharing::sumComponents(const Archive& archive)
{
    m_components.clear();
    m_sizes.resize(archive.components.size());
    m_byKind = {};
    m_totals = {};

    for (ComponentIndex index = 0; index < archive.components.size(); ++index) {
        const Component& component = archive.components[index];
        m_sizes[index] = component.size;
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
    m_counts = {};
    m_fullMembers = 0;
    m_bases.clear();
    m_bases.reserve(archive.size());
    m_families.clear();
    m_families.reserve(archive.size());
    for (const Pipeline& pipeline : archive.pipelines()) {
        m_families.push_back(hasFamily(pipeline) ? familyOf(pipeline) : noFamily);
        m_bases.push_back(pipeline.base);
        tally(pipeline, 1);
    }
}

/// False if a family may have come or gone, which renumbers the others.
bool Sharing::updateCounts(const Archive& archive, const Archive& earlier, std::span<const PipelineIndex> changed)
{
    m_bases.resize(archive.size());
    for (const PipelineIndex i : changed) {
        const Pipeline& pipeline = archive[i];
        m_bases[i] = pipeline.base;
        if (i < earlier.size() && areKin(earlier[i], pipeline))
            tally(earlier[i], -1);
        else if (i >= earlier.size() && pipeline.base < i && areKin(archive[pipeline.base], pipeline))
            m_families.push_back(m_families[pipeline.base]);
        else
            return false;
        tally(pipeline, 1);
    }
    return true;
}

void Sharing::tally(const Pipeline& pipeline, int step)
{
    const auto countIf = [step](std::uint64_t& count, bool counts) { count += counts ? step : 0; };
    countIf(m_counts.total, true);
    countIf(m_counts.graphics, pipeline.kind == PipelineKind::graphics);
    countIf(m_counts.compute, pipeline.kind == PipelineKind::compute);
    countIf(m_counts.rayTracing, pipeline.kind == PipelineKind::rayTracing);
    countIf(m_counts.variants, pipeline.isVariant());
    countIf(m_counts.byStatus[pipeline.status], true);
    countIf(m_fullMembers, hasFamily(pipeline) && !pipeline.isVariant());
    m_counts.couldBeVariants = m_fullMembers - std::min(m_fullMembers, m_counts.families);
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
