#pragma once

#include "analysis/machine_stats.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// Every shader of an archive. What each costs on a GPU fills in while the table is in sight.
class ShaderTable : public TableView {
    Q_OBJECT

public:
    ShaderTable();

    /// Without a target, the costs are those that the archive holds.
    void showShaders(SnapshotPtr snapshot, const MachineTarget* target);

Q_SIGNALS:
    void stageChosen(const psokiln::StageUse& use);
    /// Empty when there is nothing to say.
    void statusChanged(const QString& status);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Rows;

    void list(std::vector<StageUse> stages);
    void measure();

    SnapshotPtr m_snapshot;
    const MachineTarget* m_target = nullptr; // Null where the archive has the costs, or none are wanted.
    std::shared_ptr<Rows> m_rows;
    bool m_needsMeasuring = false;
    Calculation m_listing{this};
    Tasks m_measuring{this};
};

} // namespace psokiln::ui
