#include "ui/widgets/field_tree_model.h"

#include "ui/support/text.h"

#include <psokiln/pso/field_text.h>

namespace psokiln::ui {

void FieldTreeModel::setRows(std::vector<FieldRow> rows, Api api)
{
    m_api = api;
    if (std::ranges::equal(rows, m_rows, {}, &FieldRow::key, &FieldRow::key)) {
        m_rows = std::move(rows);
        for (quintptr node = 1; node <= m_rows.size(); ++node)
            Q_EMIT dataChanged(indexOfNode(node), indexOfNode(node, columnCount() - 1));
        return;
    }
    beginResetModel();
    m_rows = std::move(rows);
    m_nodes.assign(1, {});
    for (std::vector<quintptr> ancestors{0}; const FieldRow& row : m_rows) {
        ancestors.resize(static_cast<std::size_t>(row.depth) + 1);
        const quintptr parent = ancestors.back();
        m_nodes[parent].children.append(ancestors.emplace_back(m_nodes.size()));
        m_nodes.push_back({parent, static_cast<int>(m_nodes[parent].children.size()) - 1});
    }
    endResetModel();
}

void FieldTreeModel::setHeaders(const QStringList& headers)
{
    m_headers = headers;
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

QModelIndex FieldTreeModel::indexOf(const QString& key, int column) const
{
    const auto found = std::ranges::find(m_rows, key, &FieldRow::key);
    return found == m_rows.end() ? QModelIndex() : indexOfNode(found - m_rows.begin() + 1, column);
}

QModelIndex FieldTreeModel::indexOfNode(quintptr node, int column) const
{
    return node == 0 ? QModelIndex() : createIndex(m_nodes[node].row, column, node);
}

QModelIndex FieldTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? indexOfNode(nodeAt(parent).children[row], column) : QModelIndex();
}

int FieldTreeModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent).children.size());
}

QVariant FieldTreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headers.value(section) : QVariant();
}

bool FieldTreeModel::isCheckBox(const QModelIndex& index) const
{
    return index.column() == valueColumn() && rowAt(index).editable && rowAt(index).field->type == FieldType::boolean;
}

QVariant FieldTreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const FieldRow& row = rowAt(index);
    if (role == Qt::BackgroundRole && row.cells[0].style & Cell::heading)
        return row.cells[0].data(role);
    if (role == Qt::CheckStateRole && isCheckBox(index))
        return row.isMixed ? Qt::PartiallyChecked : row.editable->bits ? Qt::Checked : Qt::Unchecked;
    if (role == Qt::EditRole && index.column() == valueColumn() && row.editable)
        return qs(pso::valueText(*row.field, *row.editable));
    return index.column() < std::ssize(row.cells) ? row.cells[static_cast<std::size_t>(index.column())].data(role)
                                                  : QVariant();
}

Qt::ItemFlags FieldTreeModel::flags(const QModelIndex& index) const
{
    if (!index.isValid() || index.column() != valueColumn() || !rowAt(index).editable)
        return QAbstractItemModel::flags(index);
    return QAbstractItemModel::flags(index) | (isCheckBox(index) ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
}

bool FieldTreeModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (!index.isValid() || !rowAt(index).editable)
        return false;
    const QString text =
        role == Qt::CheckStateRole ? (value.toInt() == Qt::Checked ? "true" : "false") : value.toString();
    if (rowAt(index).isMixed || text != data(index, Qt::EditRole).toString())
        Q_EMIT edited(rowAt(index).field, text);
    return true;
}

} // namespace psokiln::ui
