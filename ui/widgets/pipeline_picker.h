#pragma once

#include "ui/document/snapshot.h"
#include "ui/support/calculation.h"

#include <QComboBox>

namespace psokiln::ui {

class TableModel;

/// Picks a pipeline from a list, or by typing part of its name.
/// The box itself holds no items: its own list and completer would read every name on the GUI thread.
class PipelinePicker : public QComboBox {
    Q_OBJECT

public:
    PipelinePicker();

    /// Leaves none picked.
    void setSnapshot(SnapshotPtr snapshot);

    PipelineIndex pipeline() const { return m_pipeline; }
    void setPipeline(PipelineIndex pipeline);

    void showPopup() override { offerMatches({}); }

Q_SIGNALS:
    /// Emitted when the user picks a pipeline, or clears the box.
    void picked();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void offerMatches(const QString& part);
    void takeTypedName();
    void pick(PipelineIndex pipeline);

    SnapshotPtr m_snapshot;
    PipelineIndex m_pipeline = noPipeline;
    TableModel* m_matches;
    QCompleter* m_completer;
    Calculation m_search{this};
};

} // namespace psokiln::ui
