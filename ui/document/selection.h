#pragma once

#include "ui/document/snapshot.h"

#include <QObject>

namespace psokiln::ui {

/// The one selection that drives every pane, with its history. It holds on to ids, so it outlives edits.
class Selection : public QObject {
    Q_OBJECT

public:
    /// Going back, or undoing, brings back no more of a selection than this.
    static constexpr std::size_t mostRemembered = 10'000;

    /// The first is the current one. Empty if nothing is selected.
    const std::vector<PipelineIndex>& pipelines() const { return m_pipelines; }
    PipelineIndex current() const { return m_pipelines.empty() ? noPipeline : m_pipelines.front(); }
    std::vector<std::string> names(std::size_t most = SIZE_MAX) const;
    /// No more than are remembered.
    std::vector<PipelineId> ids() const;
    ComponentIndex component() const { return m_component; }

    void select(std::vector<PipelineIndex> pipelines);
    /// Like select(), but it clears the history.
    void startAt(PipelineIndex pipeline);
    void selectPipeline(PipelineIndex pipeline);
    void selectComponent(ComponentIndex component);

    bool canGo(int steps) const { return m_position + steps < m_history.size(); }
    void go(int steps);

    /// Finds the selection again after an edit, or selects `wanted` if there are any. Emits nothing.
    void follow(SnapshotPtr snapshot, const std::vector<PipelineId>& wanted);

Q_SIGNALS:
    void changed();
    void componentChosen();

private:
    struct Location {
        std::vector<PipelineId> pipelines;
        std::optional<ContentId> component;
        bool operator==(const Location&) const = default;
    };

    std::vector<PipelineIndex> find(const std::vector<PipelineId>& ids) const;
    ComponentIndex find(const std::optional<ContentId>& component) const;
    bool moveTo(std::vector<PipelineIndex> pipelines, ComponentIndex component);

    SnapshotPtr m_snapshot;
    std::vector<Location> m_history{1};
    std::size_t m_position = 0;
    std::vector<PipelineIndex> m_pipelines;
    ComponentIndex m_component = noComponent;
};

} // namespace psokiln::ui
