#include "ui/widgets/tree_model.h"

#include <numeric>

namespace psokiln::ui {

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, m_children[m_firstChild[nodeAt(parent)] + row])
                                         : QModelIndex();
}

QModelIndex TreeModel::parent(const QModelIndex& child) const
{
    return indexOfNode(m_parents[nodeAt(child)]);
}

int TreeModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(m_firstChild[nodeAt(parent) + 1] - m_firstChild[nodeAt(parent)]);
}

QVariant TreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headers.value(section) : QVariant();
}

QModelIndex TreeModel::indexOfNode(Node node, int column) const
{
    return node == root ? QModelIndex() : createIndex(m_rows[node], column, node);
}

void TreeModel::setShape(const std::vector<Node>& parents, const std::vector<Node>& order)
{
    m_parents = parents;
    m_rows.assign(parents.size(), 0);
    m_firstChild.assign(parents.size() + 1, 0);
    for (const Node node : order)
        m_rows[node] = static_cast<int>(m_firstChild[parents[node] + 1]++);
    std::partial_sum(m_firstChild.begin(), m_firstChild.end(), m_firstChild.begin());
    m_children.resize(order.size());
    for (const Node node : order)
        m_children[m_firstChild[parents[node]] + m_rows[node]] = node;
}

} // namespace psokiln::ui
