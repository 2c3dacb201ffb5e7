#pragma once

#include "query/distinctions.h"
#include "ui/document/document.h"
#include "ui/pages/list/pipeline_listing.h"
#include "ui/widgets/cell.h"

#include <QAbstractTableModel>
#include <QCache>

namespace psokiln::ui {

/// The first column names the pipeline or the heading, and the layout's columns follow.
class PipelineListModel : public QAbstractTableModel, public ExportingModel {
public:
    static constexpr int nameColumn = 0;
    /// A heading gives what its rows have in common, which they then leave out.
    static constexpr int detailRole = Cell::depthRole + 1;

    PipelineListModel(Document& document, QObject* parent) : QAbstractTableModel(parent), m_document(document) {}

    void setListing(PipelineListing listing);
    const PipelineListing& listing() const { return m_listing; }
    /// The test must keep alive whatever it reads. Without one, no row is marked.
    void markUnbaked(std::function<bool(const Pipeline&)> isUnbaked);

    const PipelineRows::Row& rowAt(int row) const { return m_listing.rows.rows()[static_cast<std::size_t>(row)]; }
    bool isOpen(int row) const { return !m_listing.request.collapsed.contains(rowAt(row).key()); }
    /// The column that gives a cell its value, or null. A group's first cell takes it from the grouping.
    const Column* columnAt(const QModelIndex& index) const;

    /// A heading stands for its rows, unless they can be picked one by one beside it.
    std::vector<PipelineIndex> pipelinesIn(const QItemSelection& selection) const;
    void exportRows(const QItemSelection* selection, std::span<const int> columns, Rows& rows) const override;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const Archive& archive() const { return m_listing.request.snapshot->archive(); }
    const Names& names() const { return m_listing.request.snapshot->names(); }
    QString titleOfGroup(const PipelineRows::Row& row) const;
    QString shortName(const PipelineRows::Row& row) const;
    Cell nameCell(const PipelineRows::Row& row) const;
    Cell valueCell(const Pipeline& pipeline, const Column& column) const;

    Document& m_document;
    PipelineListing m_listing;
    std::function<bool(const Pipeline&)> m_isUnbaked;
    // Each takes decoding state, and a view asks often.
    mutable QCache<std::pair<int, int>, Cell> m_cells{4000};
};

} // namespace psokiln::ui
