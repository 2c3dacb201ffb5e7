#pragma once

#include "ui/widgets/field_tree_model.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// Shows FieldRows, and remembers which groups the user opened or closed from one pipeline to the next.
class FieldTreeView : public ItemView<QTreeView> {
public:
    FieldTreeView(const QStringList& headers, std::initializer_list<int> widths);

    FieldTreeModel& fields() { return *m_model; }
    void setRows(std::vector<FieldRow> rows, Api api = Api::d3d12);

private:
    void restoreExpansion(const QModelIndex& parent);

    FieldTreeModel* m_model;
    QHash<QString, bool> m_chosenExpansion;
    bool m_isRestoring = false;
};

} // namespace psokiln::ui
