#include "analysis/sharing.h"

#include "base/parallel.h"
#include "base/wording.h"
#include "model/combine.h"
#include "model/shader_variant.h"
#include "state/family.h"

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

Sharing::Sharing(const Archive& archive, Users users)
{
    SideTask counting([&] { countPipelines(archive); });
    countUsers(archive);
    if (users == Users::listed)
        listUsers(archive);
    sumComponents(archive);
    counting.get();
}

Sharing::Sharing(const Archive& archive, const Archive& earlier, const Sharing& ofEarlier) : Sharing(ofEarlier)
{
    constexpr std::size_t mostMoved = 20'000; // Each call of users() looks at them all.
    const std::vector<PipelineIndex> changed = unsharedPipelines(archive, earlier);
    if (changed.size() > std::max<std::size_t>(archive.size() / 4, 4 * blockSize)) {
        *this = Sharing(archive);
        return;
    }
    recountUsers(archive, earlier, changed);
    if (m_moved.size() > mostMoved)
        listUsers(archive);
    sumComponents(archive);
    if (!updateCounts(archive, earlier, changed))
        countPipelines(archive);
}

void Sharing::countUsers(const Archive& archive)
{
    m_userCounts.assign(archive.components.size(), 0);
    for (const Pipeline& pipeline : archive.pipelines())
        pipeline.forEachComponent([&](ComponentIndex component) { ++m_userCounts[component]; });
}

void Sharing::listUsers(const Archive& archive)
{
    UserLists lists{{0}};
    for (const std::uint32_t count : m_userCounts)
        lists.starts.push_back(lists.starts.back() + count);
    lists.all.resize(lists.starts.back());
    std::vector<std::size_t> next = lists.starts;
    for (PipelineIndex pipeline = 0; pipeline < archive.size(); ++pipeline)
        archive[pipeline].forEachComponent([&](ComponentIndex component) { lists.all[next[component]++] = pipeline; });
    m_lists = std::make_shared<UserLists>(std::move(lists));
    m_moved.clear();
}

void Sharing::recountUsers(const Archive& archive, const Archive& earlier, std::span<const PipelineIndex> changed)
{
    m_userCounts.resize(std::max(archive.components.size(), earlier.components.size()));
    std::vector<PipelineIndex> moved;
    for (const PipelineIndex i : changed) {
        const bool was = i < earlier.size();
        const bool is = i < archive.size();
        if (was && is && earlier[i].components == archive[i].components && earlier[i].attached == archive[i].attached)
            continue;
        moved.push_back(i);
        if (was)
            earlier[i].forEachComponent([&](ComponentIndex component) { --m_userCounts[component]; });
        if (is)
            archive[i].forEachComponent([&](ComponentIndex component) { ++m_userCounts[component]; });
    }
    const std::vector<PipelineIndex> movedBefore = std::exchange(m_moved, {});
    std::ranges::set_union(movedBefore, moved, std::back_inserter(m_moved));
}

std::vector<PipelineIndex> Sharing::users(const Archive& archive, ComponentIndex component, std::size_t most) const
{
    const std::size_t count = std::min<std::size_t>(most, userCount(component));
    std::vector<PipelineIndex> users;
    users.reserve(count);
    const auto consider = [&](PipelineIndex pipeline) {
        archive[pipeline].forEachComponent([&](ComponentIndex used) {
            if (used == component)
                users.push_back(pipeline);
        });
    };
    if (!m_lists) {
        for (PipelineIndex pipeline = 0; users.size() < count; ++pipeline)
            consider(pipeline);
        users.resize(count);
        return users;
    }
    if (const auto& [starts, all] = *m_lists; component + 1 < starts.size()) {
        for (std::size_t at = starts[component]; at < starts[component + 1] && users.size() < count; ++at) {
            if (!std::ranges::binary_search(m_moved, all[at]))
                users.push_back(all[at]);
        }
    }
    const auto unmoved = std::ssize(users);
    std::for_each(m_moved.begin(), std::ranges::lower_bound(m_moved, archive.size()), consider);
    std::ranges::inplace_merge(users, users.begin() + unmoved);
    users.resize(count);
    return users;
}

PipelineBytes Sharing::bytes(const Archive& archive, PipelineIndex pipeline) const
{
    PipelineBytes sum;
    archive[pipeline].forEachComponent([&](ComponentIndex component) {
        (userCount(component) == 1 ? sum.exclusive : sum.shared) += m_sizes[component];
    });
    return sum;
}

std::vector<PipelineIndex> Sharing::variantsOf(PipelineIndex base) const
{
    return indexesWhere(m_bases.size(), [&](PipelineIndex i) { return m_bases[i] == base; });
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
        const std::uint64_t users = userCount(index);
        if (users == 0 && !component.isLoose)
            continue;
        m_components.push_back(index);
        if (component.status == Status::incomplete) // Only referred to: it is not in the archive.
            continue;
        for (SharingTotals* totals : {&m_byKind[component.kind], &m_totals}) {
            totals->unique += 1;
            totals->references += users;
            totals->bytes += component.size;
            totals->unsharedBytes += component.size * std::max<std::uint64_t>(users, 1);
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
    // The first member of a family numbers it, and no variant is the first if its base comes before it.
    const auto followsKin = [](const Archive& holder, PipelineIndex i) {
        return holder[i].base < i && areKin(holder[holder[i].base], holder[i]);
    };
    m_bases.resize(archive.size());
    m_families.resize(archive.size());
    for (const PipelineIndex i : changed) {
        const bool was = i < earlier.size();
        const bool is = i < archive.size();
        if (!(was && is && areKin(earlier[i], archive[i]))) {
            if ((was && !followsKin(earlier, i)) || (is && !followsKin(archive, i)))
                return false;
            if (is)
                m_families[i] = m_families[archive[i].base];
        }
        if (was)
            tally(earlier[i], -1);
        if (is) {
            m_bases[i] = archive[i].base;
            tally(archive[i], 1);
        }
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

std::string describeCost(const Archive& archive, const Sharing& sharing, const Pipeline& from, const Pipeline& to)
{
    const std::vector<ComponentIndex> held = from.usedComponents();
    std::uint64_t added = to.overrides == noComponent ? 0 : sharing.sizeOf(to.overrides);
    std::size_t shaders = 0;
    to.forEachComponent([&](ComponentIndex each) {
        const bool isNew = std::ranges::count(held, each) == 0;
        added += sharing.userCount(each) == 1 ? sharing.sizeOf(each) : 0;
        shaders +=
            isNew && (archive.components[each].kind == ComponentKind::shader || each == ShaderVariant::componentOf(to));
    });
    const bool isDerivable =
        from.kind == to.kind && to.kind != PipelineKind::rayTracing && slotsNeedingRecompile(from, to).empty();
    const auto measured = to.measure(MeasureKind::compileTime);
    const std::string compiles = measured ? fmt::format("took this GPU's driver {} to compile", duration(*measured))
                                 : isDerivable ? "needs at most one more compile by the driver"
                                               : "needs its own compile by the driver";
    return fmt::format("Costs {} and {}; {}.", byteSize(added),
                       shaders == 0 ? "no new shader" : counted(shaders, "other shader"), compiles);
}

} // namespace psokiln
