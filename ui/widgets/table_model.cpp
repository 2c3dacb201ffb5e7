#include "ui/widgets/table_model.h"

#include "ui/document/ordering.h"

namespace psokiln::ui {

namespace {

using Item = TableModel::Item;

std::vector<Item> inOrderOfRank(std::vector<Item> items, const TableModel::Ranker& ranks, int column,
                                Qt::SortOrder order)
{
    sortByRank(items,
               [&](Item item) { return order == Qt::AscendingOrder ? ranks(item, column) : ~ranks(item, column); });
    return items;
}

} // namespace

void TableModel::setItems(std::vector<Item> items, CellMaker cells, Ranker ranks)
{
    beginResetModel();
    m_items = std::move(items);
    m_cells = std::move(cells);
    m_ranks = std::move(ranks);
    m_isWaiting = false;
    endResetModel();
    sort(m_sortColumn, m_sortOrder);
}

void TableModel::setRows(std::vector<std::vector<Cell>> rows)
{
    const std::size_t count = rows.size();
    setItems(countUpTo(count), [rows = std::move(rows)](Item row, std::size_t column) { return rows[row][column]; });
}

void TableModel::setHeaders(QStringList headers)
{
    m_calculation.abandon();
    beginResetModel();
    m_headers = std::move(headers);
    m_items.clear();
    m_sortColumn = -1;
    endResetModel();
}

Qt::ItemFlags TableModel::flags(const QModelIndex& index) const
{
    const bool hasBox = m_handleTick && data(index, Qt::CheckStateRole).isValid();
    return QAbstractTableModel::flags(index) | (hasBox ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool TableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable))
        return false;
    m_handleTick(itemAt(index), value.toInt() == Qt::Checked);
    Q_EMIT dataChanged(index, index);
    return true;
}

void TableModel::awaitItems()
{
    m_calculation.abandon();
    beginResetModel();
    m_items.clear();
    m_isWaiting = true;
    endResetModel();
}

void TableModel::listItems(std::size_t count, std::function<std::vector<Item>()> list, CellMaker cells, Ranker ranks)
{
    awaitItems();
    m_calculation.start(count, std::move(list),
                        [this, cells = std::move(cells), ranks = std::move(ranks)](std::vector<Item> items) {
                            setItems(std::move(items), cells, ranks);
                        });
}

void TableModel::reorder(std::vector<Item> items)
{
    Q_EMIT layoutAboutToBeChanged({}, VerticalSortHint);
    const std::vector<Item> before = std::exchange(m_items, std::move(items));
    const QModelIndexList held = persistentIndexList();
    QModelIndexList moved;
    for (const QModelIndex& old : held)
        moved.append(indexOf(before[static_cast<std::size_t>(old.row())]).siblingAtColumn(old.column()));
    changePersistentIndexList(held, moved);
    Q_EMIT layoutChanged({}, VerticalSortHint);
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
    if (m_isWaiting)
        return;
    m_calculation.abandon();
    if (column < 0)
        return;
    if (!m_ranks) {
        std::vector<Item> items = m_items;
        sortByCell(items, order, [&](Item item) { return m_cells(item, column); });
        reorder(std::move(items));
        return;
    }
    m_calculation.start(
        m_items.size(),
        [items = m_items, ranks = m_ranks, column, order] { return inOrderOfRank(items, ranks, column, order); },
        [this](std::vector<Item> sorted) { reorder(std::move(sorted)); });
}

TableModel::Ranker pipelineRanks(SnapshotPtr snapshot, TableModel::Ranker others)
{
    return
        [snapshot = std::move(snapshot), others = std::move(others)](PipelineIndex index, int column) -> std::uint64_t {
            if (column == 0)
                return snapshot->ranksByName()[index];
            return column == 1 ? static_cast<std::uint64_t>(snapshot->archive()[index].status) : others(index, column);
        };
}

} // namespace psokiln::ui
