#include "ui/widgets/field_tree_model.h"

#include "pso/field_text.h"
#include "ui/support/text.h"

namespace psokiln::ui {

void FieldTreeModel::setRows(std::vector<FieldRow> rows, Api api)
{
    m_api = api;
    if (std::ranges::equal(rows, m_rows, {}, &FieldRow::key, &FieldRow::key)) {
        m_rows = std::move(rows);
        for (Node node = 1; node <= m_rows.size(); ++node)
            Q_EMIT dataChanged(indexOfNode(node), indexOfNode(node, columnCount() - 1));
        return;
    }
    beginResetModel();
    m_rows = std::move(rows);
    std::vector<Node> parents{root};
    std::vector<Node> order;
    std::vector<Node> ancestors{root};
    for (const FieldRow& row : m_rows) {
        ancestors.resize(static_cast<std::size_t>(row.depth) + 1);
        order.push_back(static_cast<Node>(parents.size()));
        parents.push_back(ancestors.back());
        ancestors.push_back(order.back());
    }
    setShape(parents, order);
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
    return found == m_rows.end() ? QModelIndex() : indexOfNode(static_cast<Node>(found - m_rows.begin() + 1), column);
}

bool FieldTreeModel::isCheckBox(const QModelIndex& index) const
{
    return index.column() == valueColumn && rowAt(index).editable && rowAt(index).field->type == FieldType::boolean;
}

QVariant FieldTreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const FieldRow& row = rowAt(index);
    if (role == Qt::CheckStateRole && isCheckBox(index))
        return row.isMixed ? Qt::PartiallyChecked : row.editable->bits ? Qt::Checked : Qt::Unchecked;
    if (role == Qt::EditRole && index.column() == valueColumn && row.editable)
        return qs(pso::valueText(*row.field, *row.editable));
    return index.column() < std::ssize(row.cells) ? row.cells[static_cast<std::size_t>(index.column())].data(role)
                                                  : QVariant();
}

Qt::ItemFlags FieldTreeModel::flags(const QModelIndex& index) const
{
    if (!index.isValid() || index.column() != valueColumn || !rowAt(index).editable)
        return TreeModel::flags(index);
    return TreeModel::flags(index) | (isCheckBox(index) ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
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
