#include "analysis/sharing.h"

#include "analysis/diff.h"

#include <numeric>
#include <set>

namespace psokiln {
namespace {

struct ComponentsHash {
    std::size_t operator()(const SlotComponents& components) const
    {
        return static_cast<std::size_t>(
            pso::contentId({reinterpret_cast<const std::uint8_t*>(components.data()), sizeof(components)}));
    }
};

} // namespace

int SharingTotals::percentSaved() const
{
    return unsharedBytes == 0 ? 0 : static_cast<int>(100 * (unsharedBytes - bytes) / unsharedBytes);
}

Sharing::Sharing(const Archive& archive)
{
    indexUsers(archive);
    sumComponents(archive);
    countPipelines(archive);
}

std::span<const PipelineIndex> Sharing::users(ComponentIndex component) const
{
    return std::span(m_users).subspan(m_firstUser[component], m_firstUser[component + 1] - m_firstUser[component]);
}

void Sharing::indexUsers(const Archive& archive)
{
    m_firstUser.resize(archive.components.size() + 1);
    for (const Pipeline& pipeline : archive.pipelines()) {
        for (const ComponentIndex component : pipeline.usedComponents())
            ++m_firstUser[component + 1];
    }
    std::partial_sum(m_firstUser.begin(), m_firstUser.end(), m_firstUser.begin());
    m_users.resize(m_firstUser.back());
    std::vector<std::size_t> next = m_firstUser;
    for (PipelineIndex pipeline = 0; pipeline < archive.size(); ++pipeline) {
        for (const ComponentIndex component : archive[pipeline].usedComponents())
            m_users[next[component]++] = pipeline;
    }
}

void Sharing::sumComponents(const Archive& archive)
{
    m_bytes.resize(archive.size());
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
        for (const PipelineIndex user : its)
            (its.size() == 1 ? m_bytes[user].exclusive : m_bytes[user].shared) += component.size;
    }
}

void Sharing::countPipelines(const Archive& archive)
{
    std::unordered_map<SlotComponents, std::uint32_t, ComponentsHash> families;
    std::uint64_t fullMembers = 0;
    for (const Pipeline& pipeline : archive.pipelines()) {
        m_counts.graphics += pipeline.kind == PipelineKind::graphics;
        m_counts.compute += pipeline.kind == PipelineKind::compute;
        m_counts.rayTracing += pipeline.kind == PipelineKind::rayTracing;
        m_counts.variants += pipeline.isVariant();
        m_counts.byStatus[pipeline.status] += 1;
        const bool hasFamily = pipeline.kind == PipelineKind::graphics && pipeline.isReadable;
        fullMembers += hasFamily && !pipeline.isVariant();
        m_families.push_back(hasFamily ? families.try_emplace(familyComponents(pipeline), families.size()).first->second
                                       : noFamily);
    }
    m_counts.total = archive.size();
    m_counts.families = families.size();
    m_counts.couldBeVariants = fullMembers - std::min(fullMembers, m_counts.families);
}

std::vector<PipelineIndex> closestBySharedBytes(const Archive& archive, const Sharing& sharing,
                                                std::span<const PipelineIndex> pipelines, std::size_t most)
{
    std::vector<std::uint64_t> common(archive.size());
    std::set<ComponentIndex> counted;
    for (const PipelineIndex pipeline : pipelines) {
        for (const ComponentIndex component : archive[pipeline].usedComponents()) {
            for (const PipelineIndex user :
                 counted.insert(component).second ? sharing.users(component) : std::span<const PipelineIndex>())
                common[user] += archive.components[component].size;
        }
    }
    std::vector<PipelineIndex> closest;
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (common[i] > 0 && std::ranges::find(pipelines, i) == pipelines.end())
            closest.push_back(i);
    }
    most = std::min(most, closest.size());
    std::ranges::partial_sort(closest, closest.begin() + static_cast<std::ptrdiff_t>(most), {},
                              [&](PipelineIndex i) { return std::pair(~common[i], i); });
    closest.resize(most);
    return closest;
}

} // namespace psokiln
