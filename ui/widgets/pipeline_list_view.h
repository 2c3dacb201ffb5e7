#pragma once

#include "ui/models/pipeline_list_model.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// Shows the rows of a PipelineListModel as a tree: indented, with arrows that open and close them.
class PipelineListView : public RowView {
    Q_OBJECT

public:
    explicit PipelineListView(PipelineListModel* model);

Q_SIGNALS:
    void toggled(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    PipelineListModel* m_model;
};

} // namespace psokiln::ui
