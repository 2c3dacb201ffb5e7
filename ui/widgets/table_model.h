#pragma once

#include "base/numbering.h"
#include "ui/support/calculation.h"
#include "ui/widgets/cell.h"

#include <QAbstractTableModel>

namespace psokiln::ui {

/// A sortable table of items, such as pipeline or component indices, whose cells are made on demand.
class TableModel : public QAbstractTableModel {
public:
    using Item = std::uint32_t;
    using CellMaker = std::function<Cell(Item item, int column)>;

    /// What a column sorts by, where there may be too many items to make a cell for each. Any thread may call it.
    using Ranker = std::function<std::uint64_t(Item item, int column)>;

    TableModel(QStringList headers, QObject* parent) : QAbstractTableModel(parent), m_headers(std::move(headers)) {}

    /// `cells` and `ranks` must keep alive whatever they read.
    void setItems(std::vector<Item> items, CellMaker cells, Ranker ranks = {});
    /// The same, where it takes looking at `count` things to list the items. The table is empty meanwhile.
    void listItems(std::size_t count, std::function<std::vector<Item>()> list, CellMaker cells, Ranker ranks = {});
    /// For a short table, whose cells are all made beforehand. Its items are the rows' numbers.
    void setRows(std::vector<std::vector<Cell>> rows);
    /// Also empties the table.
    void setHeaders(QStringList headers);
    /// Handles cells with a check box. The function that makes the cells must give the new state from then on.
    void onTick(std::function<void(Item item, bool isTicked)> handle) { m_handleTick = std::move(handle); }
    /// Call this when the maker would now give other cells. The rows stay where they are.
    void refreshCells() { Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1)); }
    /// Empties it, until the next setItems().
    void awaitItems();
    bool isWaiting() const { return m_isWaiting; }

    Item itemAt(const QModelIndex& index) const { return m_items[static_cast<std::size_t>(index.row())]; }
    QModelIndex indexOf(Item item) const;

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_items.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_headers.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void reorder(std::vector<Item> items);

    QStringList m_headers;
    std::vector<Item> m_items;
    CellMaker m_cells;
    Ranker m_ranks;
    std::function<void(Item, bool)> m_handleTick;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    bool m_isWaiting = false;
    Calculation m_calculation{this};
};

/// For a table of pipelines whose first two columns are their names and statuses. `others` ranks the rest.
TableModel::Ranker pipelineRanks(SnapshotPtr snapshot, TableModel::Ranker others = {});

} // namespace psokiln::ui
