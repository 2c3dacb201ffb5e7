#include "ui/widgets/field_tree_view.h"

#include <QScopedValueRollback>
#include <QScrollBar>

namespace psokiln::ui {

FieldTreeView::FieldTreeView(const QStringList& headers, std::initializer_list<int> widths)
    : m_model(new FieldTreeModel(headers, this))
{
    setModel(m_model);
    setColumnWidths(widths);
    setIndentation(11);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    const auto remember = [this](const QModelIndex& index) {
        if (!m_isRestoring)
            m_chosenExpansion[m_model->rowAt(index).key] = isExpanded(index);
    };
    connect(this, &QTreeView::expanded, this, remember);
    connect(this, &QTreeView::collapsed, this, remember);
}

void FieldTreeView::setRows(std::vector<FieldRow> rows, Api api)
{
    const QScopedValueRollback restoring(m_isRestoring, true);
    const int scrolled = verticalScrollBar()->value();
    m_model->setRows(std::move(rows), api);
    restoreExpansion({});
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(scrolled);
}

void FieldTreeView::restoreExpansion(const QModelIndex& parent)
{
    for (int i = 0; i < m_model->rowCount(parent); ++i) {
        if (const QModelIndex index = m_model->index(i, 0, parent); m_model->hasChildren(index)) {
            const FieldRow& row = m_model->rowAt(index);
            setExpanded(index, m_chosenExpansion.value(row.key, row.startsOpen));
            setFirstColumnSpanned(i, parent, row.spansColumns);
            restoreExpansion(index);
        }
    }
}

} // namespace psokiln::ui
