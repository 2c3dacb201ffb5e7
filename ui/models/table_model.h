#pragma once

#include "ui/models/cell.h"

#include <QAbstractTableModel>

namespace psokiln::ui {

/// A sortable table of items, such as pipeline or component indices, whose cells are made on demand.
class TableModel : public QAbstractTableModel {
public:
    using Item = std::uint32_t;
    using CellMaker = std::function<Cell(Item item, int column)>;

    TableModel(QStringList headers, QObject* parent) : QAbstractTableModel(parent), m_headers(std::move(headers)) {}

    /// `cells` must keep alive whatever it reads.
    void setItems(std::vector<Item> items, CellMaker cells);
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
    void sort(int column, Qt::SortOrder order) override;

private:
    QStringList m_headers;
    std::vector<Item> m_items;
    CellMaker m_cells;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

/// 0, 1, ... up to `count`.
std::vector<TableModel::Item> firstItems(std::size_t count);

} // namespace psokiln::ui
