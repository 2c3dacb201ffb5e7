#include "compare/changes.h"

#include "base/wording.h"
#include "model/combine.h"

namespace psokiln {

void ChangeTally::add(const Archive& earlier, PipelineIndex index, const Pipeline& pipeline)
{
    if (const PipelineIndex now = m_now.find(pipeline.name, index); now != noPipeline) {
        m_fates[now] = sameComponents(earlier, pipeline, m_now, m_now[now]) ? Fate::same : Fate::changed;
        return;
    }
    const std::scoped_lock lock(m_removing);
    m_removed.emplace(index, pipeline.name);
}

PipelineSink ChangeTally::sink()
{
    return [this](const Archive& earlier, const Block& block, std::vector<Pipeline>& pipelines) {
        for (auto index = static_cast<PipelineIndex>(block.first); const Pipeline& pipeline : pipelines)
            add(earlier, index++, pipeline);
    };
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
        tally.add(from, i, from[i]);
    return tally.changes();
}

std::string describeAdditions(const Archive& from, const Archive& to)
{
    const ArchiveChanges changes = changesBetween(from, to);
    const auto variants =
        filtered(changes.removed, [&](const std::string& it) { return from[from.find(it)].isVariant(); });
    std::vector<std::string> sentences;
    if (!changes.added.empty())
        sentences.push_back(fmt::format("Added {}.", counted(changes.added.size(), "pipeline")));
    if (!changes.removed.empty())
        sentences.push_back(fmt::format(
            "Removed {}{}.", counted(changes.removed.size(), "pipeline"),
            variants.empty()
                ? ""
                : fmt::format(", with the {} {}", variants.size() == 1 ? "variant" : "variants", listed(variants))));
    return joined(sentences, " ");
}

} // namespace psokiln
