#pragma once

#include "analysis/costs.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// Shaders, with what each costs and how that has changed. The figures fill in while the table is in sight.
class ShaderTable : public TableView {
    Q_OBJECT

public:
    struct Request {
        SnapshotPtr snapshot;
        std::shared_ptr<const Archive> earlier;
        const MachineTarget* target = nullptr;          ///< Without one, the counts are those of the bytecode.
        std::function<std::vector<StagePair>()> stages; ///< May run on any thread.
    };

    explicit ShaderTable(const QString& placeholder);

    void showShaders(const Request& request);

Q_SIGNALS:
    void stageChosen(const psokiln::StageUse& use);
    void statusChanged(const QString& status);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Rows;

    void measure();

    std::shared_ptr<Rows> m_rows;
    bool m_needsMeasuring = false;
    Calculation m_listing{this};
    Tasks m_measuring{this};
};

QStringList costHeaders();
/// Says where the figures for a target come from.
QString originOfCosts(const MachineTarget* target);

} // namespace psokiln::ui
