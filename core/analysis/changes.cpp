#include "analysis/changes.h"

#include "model/combine.h"

namespace psokiln {

void ChangeTally::meet(const Archive& earlier, PipelineIndex index, const Pipeline& pipeline)
{
    if (const PipelineIndex now = m_now.find(pipeline.name, index); now != noPipeline) {
        // Atomic, because a file is met before it is known to hold no name twice.
        std::atomic_ref(m_fates[now])
            .store(sameComponents(earlier, pipeline, m_now, m_now[now]) ? Fate::same : Fate::changed,
                   std::memory_order_relaxed);
        return;
    }
    const std::scoped_lock lock(m_removing);
    m_removed.emplace(index, pipeline.name);
}

ArchiveChanges ChangeTally::changes() const
{
    ArchiveChanges changes;
    changes.added.reserve(std::ranges::count(m_fates, Fate::added));
    for (PipelineIndex i = 0; i < m_fates.size(); ++i) {
        if (m_fates[i] != Fate::same)
            (m_fates[i] == Fate::added ? changes.added : changes.changed).push_back(m_now[i].name);
    }
    for (const auto& [index, name] : m_removed)
        changes.removed.push_back(name);
    return changes;
}

ArchiveChanges changesBetween(const Archive& from, const Archive& to)
{
    ChangeTally tally(to);
    for (PipelineIndex i = 0; i < from.size(); ++i)
        tally.meet(from, i, from[i]);
    return tally.changes();
}

} // namespace psokiln
