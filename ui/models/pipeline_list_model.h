#pragma once

#include "ui/models/cell.h"
#include "ui/models/tree_model.h"

namespace psokiln::ui {

class PipelineListModel : public TreeModel {
public:
    enum class Grouping : std::uint8_t { base, family, shader, none };
    enum Column : std::uint8_t { nameColumn, statusColumn, stagesColumn, labelColumn };

    explicit PipelineListModel(QObject* parent);

    void setPipelines(SnapshotPtr snapshot, std::vector<PipelineIndex> shown, Grouping grouping);

    PipelineIndex pipelineAt(const QModelIndex& index) const; ///< noPipeline for a heading.
    QModelIndex indexOf(PipelineIndex pipeline) const;

    QVariant data(const QModelIndex& index, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void rebuild();
    Cell cell(Node node, int column) const;
    QString headingFor(PipelineIndex pipeline, std::uint32_t key) const;

    // Nodes from 1 are the shown pipelines; the headings follow.
    SnapshotPtr m_snapshot;
    std::vector<PipelineIndex> m_shown;
    QStringList m_headings;
    std::vector<int> m_memberCounts;
    Grouping m_grouping = Grouping::base;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace psokiln::ui
