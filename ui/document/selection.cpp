#include "ui/document/selection.h"

namespace psokiln::ui {

std::vector<std::string> Selection::names(std::size_t most) const
{
    return m_snapshot->archive().namesOf(std::span(m_pipelines).first(std::min(most, m_pipelines.size())));
}

std::vector<PipelineId> Selection::ids() const
{
    return mapped(std::span(m_pipelines).first(std::min(mostRemembered, m_pipelines.size())),
                  [this](PipelineIndex each) { return m_snapshot->archive()[each].id(); });
}

std::vector<PipelineIndex> Selection::find(const std::vector<PipelineId>& ids) const
{
    std::vector<PipelineIndex> found = mapped(ids, [&](PipelineId id) { return m_snapshot->archive().find(id); });
    std::erase(found, noPipeline);
    return found;
}

ComponentIndex Selection::find(const std::optional<ContentId>& component) const
{
    const auto live = m_snapshot->sharing.components();
    const auto found = component
                           ? std::ranges::find(live, *component,
                                               [&](ComponentIndex i) { return m_snapshot->archive().components[i].id; })
                           : live.end();
    return found == live.end() ? noComponent : *found;
}

bool Selection::moveTo(std::vector<PipelineIndex> pipelines, ComponentIndex component)
{
    constexpr std::size_t longestHistory = 100;
    if (pipelines == m_pipelines && component == m_component)
        return false;
    m_pipelines = std::move(pipelines);
    m_component = component;
    m_history.resize(m_position + (m_history[m_position] == Location() ? 0 : 1));
    if (m_history.size() == longestHistory)
        m_history.erase(m_history.begin());
    m_position = m_history.size();
    m_history.push_back({ids(), component == noComponent
                                    ? std::nullopt
                                    : std::optional(m_snapshot->archive().components[component].id)});
    return true;
}

void Selection::select(std::vector<PipelineIndex> pipelines)
{
    if (pipelines != m_pipelines && moveTo(std::move(pipelines), noComponent))
        Q_EMIT changed();
}

void Selection::startAt(PipelineIndex pipeline)
{
    if (m_pipelines == std::vector{pipeline})
        return;
    m_history = {Location()};
    m_position = 0;
    select({pipeline});
}

void Selection::selectPipeline(PipelineIndex pipeline)
{
    // The component stays selected, so that its list of users can be walked.
    if (moveTo({pipeline}, m_component))
        Q_EMIT changed();
}

void Selection::selectComponent(ComponentIndex component)
{
    if (moveTo(m_pipelines, component))
        Q_EMIT changed();
    Q_EMIT componentChosen();
}

void Selection::go(int steps)
{
    if (!canGo(steps))
        return;
    m_position += steps;
    m_pipelines = find(m_history[m_position].pipelines);
    m_component = find(m_history[m_position].component);
    Q_EMIT changed();
}

void Selection::follow(SnapshotPtr snapshot, const std::vector<PipelineId>& wanted)
{
    const SnapshotPtr before = std::exchange(m_snapshot, std::move(snapshot));
    const Archive& now = m_snapshot->archive();
    for (PipelineIndex& index : m_pipelines) {
        if (const Pipeline& pipeline = before->archive()[index]; index >= now.size() || &now[index] != &pipeline)
            index = index < now.size() && now[index].id() == pipeline.id() ? index : now.find(pipeline.id());
    }
    std::erase(m_pipelines, noPipeline);
    m_component = find(m_history[m_position].component);
    if (!wanted.empty())
        moveTo(find(wanted), noComponent);
}

} // namespace psokiln::ui
