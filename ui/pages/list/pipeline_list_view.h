#pragma once

#include "ui/pages/list/pipeline_list_model.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// Shows the rows of a PipelineListModel as a tree: indented, with arrows that open and close them.
class PipelineListView : public RowView {
    Q_OBJECT

public:
    explicit PipelineListView(PipelineListModel* model);

    /// Each column gets its width from the list or else fits a sample of its cells. The first takes the rest.
    void fitColumns(const QVariantList& widths);

Q_SIGNALS:
    void toggled(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    int heightOfRow(int row) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitNameColumn();
    int heightOfDetail(int row) const;

    PipelineListModel* m_model;
};

} // namespace psokiln::ui
