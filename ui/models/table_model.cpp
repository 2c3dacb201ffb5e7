#include "ui/models/table_model.h"

#include <numeric>

namespace psokiln::ui {

void TableModel::setItems(std::vector<Item> items, CellMaker cells)
{
    beginResetModel();
    m_items = std::move(items);
    m_cells = std::move(cells);
    if (m_sortColumn >= 0)
        sortByCell(m_items, m_sortOrder, [this](Item item) { return m_cells(item, m_sortColumn); });
    endResetModel();
}

QModelIndex TableModel::indexOf(Item item) const
{
    return index(static_cast<int>(std::ranges::find(m_items, item) - m_items.begin()), 0);
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    return index.isValid() ? m_cells(itemAt(index), index.column()).data(role) : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
        return data(index(0, section), role); // Over numbers, to the right.
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headers.value(section) : QVariant();
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = column;
    m_sortOrder = order;
    setItems(m_items, m_cells);
}

std::vector<TableModel::Item> firstItems(std::size_t count)
{
    std::vector<TableModel::Item> items(count);
    std::iota(items.begin(), items.end(), 0);
    return items;
}

} // namespace psokiln::ui
