#pragma once

#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// Gives each field of a FieldTreeModel the editor for its type. Every change is committed at once.
class FieldDelegate : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void setEditorData(QWidget* editor, const QModelIndex& index) const override;
    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override;
};

} // namespace psokiln::ui
