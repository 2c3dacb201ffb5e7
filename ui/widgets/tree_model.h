#pragma once

#include <QAbstractItemModel>

namespace psokiln::ui {

/// The index arithmetic of a tree whose nodes are numbers. Node 0 is the invisible root.
class TreeModel : public QAbstractItemModel {
public:
    using Node = std::uint32_t;
    static constexpr Node root = 0;

    TreeModel(QStringList headers, QObject* parent) : QAbstractItemModel(parent), m_headers(std::move(headers)) {}

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return static_cast<int>(m_headers.size()); }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    static Node nodeAt(const QModelIndex& index) { return static_cast<Node>(index.internalId()); }
    QModelIndex indexOfNode(Node node, int column = 0) const;

    /// Call between beginResetModel() and endResetModel(). `order` has every node but the root, siblings in order.
    void setShape(const std::vector<Node>& parents, const std::vector<Node>& order);

    QStringList m_headers;

private:
    std::vector<Node> m_parents{root};
    std::vector<int> m_rows{0};
    std::vector<std::size_t> m_firstChild{0, 0};
    std::vector<Node> m_children;
};

} // namespace psokiln::ui
