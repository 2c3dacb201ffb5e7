#pragma once

#include "ui/document/snapshot.h"

#include <QComboBox>

namespace psokiln::ui {

class TableModel;

/// Picks a pipeline from a list, or by typing part of its name.
class PipelinePicker : public QComboBox {
public:
    PipelinePicker();

    void setSnapshot(const SnapshotPtr& snapshot);

    PipelineIndex pipeline() const
    {
        return currentIndex() < 0 ? noPipeline : static_cast<PipelineIndex>(currentIndex());
    }
    void setPipeline(PipelineIndex pipeline)
    {
        setCurrentIndex(pipeline == noPipeline ? -1 : static_cast<int>(pipeline));
    }

private:
    TableModel* m_names;
};

} // namespace psokiln::ui
