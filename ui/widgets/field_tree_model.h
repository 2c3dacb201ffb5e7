#pragma once

#include "ui/widgets/cell.h"
#include "ui/widgets/tree_model.h"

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

class FieldTreeModel : public TreeModel {
    Q_OBJECT

public:
    static constexpr int valueColumn = 1;

    using TreeModel::TreeModel;

    /// Rows come in reading order. If their keys are as before, indexes and open editors survive.
    void setRows(std::vector<FieldRow> rows, Api api);
    void setHeaders(const QStringList& headers);

    Api api() const { return m_api; }
    const FieldRow& rowAt(const QModelIndex& index) const { return m_rows[nodeAt(index) - 1]; }
    QModelIndex indexOf(const QString& key, int column = 0) const;

    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

    /// Changes nothing itself: the document does, and then the rows are set again.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void edited(const psokiln::pso::Field* field, const QString& value);

private:
    bool isCheckBox(const QModelIndex& index) const;

    std::vector<FieldRow> m_rows;
    Api m_api = Api::d3d12;
};

} // namespace psokiln::ui
