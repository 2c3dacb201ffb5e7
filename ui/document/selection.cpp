#include "ui/document/selection.h"

namespace psokiln::ui {

bool Selection::record(Location location)
{
    constexpr std::size_t longestHistory = 100;
    if (location == m_history[m_position])
        return false;
    m_history.resize(m_position + (m_history[m_position] == Location() ? 0 : 1));
    if (m_history.size() == longestHistory)
        m_history.erase(m_history.begin());
    m_position = m_history.size();
    m_history.push_back(std::move(location));
    resolve();
    return true;
}

void Selection::resolve()
{
    const Archive& archive = m_snapshot->archive();
    Location& location = m_history[m_position];
    std::erase_if(location.names, [&](const std::string& name) { return archive.find(name) == noPipeline; });
    m_pipelines.resize(location.names.size());
    std::ranges::transform(location.names, m_pipelines.begin(),
                           [&](const std::string& name) { return archive.find(name); });
    const auto live = m_snapshot->sharing.components();
    const auto found =
        location.component
            ? std::ranges::find(live, *location.component, [&](ComponentIndex i) { return archive.components[i].id; })
            : live.end();
    m_component = found == live.end() ? noComponent : *found;
}

void Selection::select(std::vector<std::string> names)
{
    if (names != this->names() && record({std::move(names)}))
        Q_EMIT changed();
}

void Selection::selectPipeline(PipelineIndex pipeline)
{
    // The component stays selected, so that its list of users can be walked.
    if (record({{m_snapshot->archive()[pipeline].name}, m_history[m_position].component}))
        Q_EMIT changed();
}

void Selection::selectComponent(ComponentIndex component)
{
    if (record({names(), m_snapshot->archive().components[component].id}))
        Q_EMIT changed();
    Q_EMIT componentChosen();
}

bool Selection::canGo(int steps) const
{
    return m_position + steps < m_history.size();
}

void Selection::go(int steps)
{
    if (!canGo(steps))
        return;
    m_position += steps;
    resolve();
    Q_EMIT changed();
}

void Selection::follow(SnapshotPtr snapshot, const std::vector<std::string>& names)
{
    m_snapshot = std::move(snapshot);
    if (names.empty() || !record({names}))
        resolve();
}

} // namespace psokiln::ui
