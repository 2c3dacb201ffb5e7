#pragma once

#include "ui/widgets/cell.h"

#include <QAbstractItemModel>

namespace psokiln::ui {

/// A row of the inspector or of a comparison: a group, a section or a field.
struct FieldRow {
    QString key; ///< Stays the same across pipelines: a field's path, or a heading's place.
    int depth = 0;
    std::vector<Cell> cells;
    Slot slot = Slot::options;
    const Field* field = nullptr;
    ComponentIndex component = noComponent; ///< What clicking its link selects.
    std::optional<Value> editable;          ///< The value, if it can be changed here.
    bool isMixed = false;                   ///< The selected pipelines have different values.
    bool canReset = false;
    bool startsOpen = true;
    bool spansColumns = false;
};

class FieldTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    FieldTreeModel(QStringList headers, QObject* parent) : QAbstractItemModel(parent), m_headers(std::move(headers)) {}

    /// Rows come in reading order. If their keys are as before, indexes and open editors survive.
    void setRows(std::vector<FieldRow> rows, Api api);
    void setHeaders(const QStringList& headers);

    /// Where rows can be edited, the last two columns hold the value and its mark.
    int valueColumn() const { return columnCount() - 2; }
    Api api() const { return m_api; }
    const FieldRow& rowAt(const QModelIndex& index) const { return m_rows[index.internalId() - 1]; }
    QModelIndex indexOf(const QString& key, int column = 0) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override { return indexOfNode(nodeAt(child).parent); }
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& = {}) const override { return static_cast<int>(m_headers.size()); }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

    /// Changes nothing itself: the document does, and then the rows are set again.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void edited(const psokiln::pso::Field* field, const QString& value);

private:
    struct Node {
        quintptr parent = 0;
        int row = 0;
        QList<quintptr> children;
    };

    const Node& nodeAt(const QModelIndex& index) const { return m_nodes[index.internalId()]; }
    QModelIndex indexOfNode(quintptr node, int column = 0) const;
    bool isCheckBox(const QModelIndex& index) const;

    QStringList m_headers;
    std::vector<FieldRow> m_rows;
    std::vector<Node> m_nodes{1}; // The invisible root, and then one for each row.
    Api m_api = Api::d3d12;
};

} // namespace psokiln::ui
