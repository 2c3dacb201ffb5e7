#include "ui/pages/list/pipeline_list_view.h"

#include "ui/support/theme.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>

namespace psokiln::ui {
namespace {

constexpr int indentation = 14;

QRect arrowRect(const QRect& cell, const PipelineRows::Row& row)
{
    return {cell.left() + row.depth * indentation, cell.top(), indentation, cell.height()};
}

class IndentingDelegate : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const auto& model = static_cast<const PipelineListModel&>(*index.model());
        const QStyle* style = option.widget->style();
        QStyleOptionViewItem part = option;
        part.rect = arrowRect(option.rect, model.rowAt(index.row()));
        const QRect arrow = part.rect;
        part.rect.setLeft(option.rect.left());
        style->drawPrimitive(QStyle::PE_PanelItemViewItem, &part, painter, option.widget);
        if (model.rowAt(index.row()).children > 0) {
            part.rect = arrow;
            part.state = option.state | QStyle::State_Children |
                         (model.isOpen(index.row()) ? QStyle::State_Open : QStyle::State_None);
            style->drawPrimitive(QStyle::PE_IndicatorBranch, &part, painter, option.widget);
        }
        part = option;
        part.rect.setLeft(arrow.right() + 1);
        CellDelegate::paint(painter, part, index);
    }
};

} // namespace

PipelineListView::PipelineListView(PipelineListModel* model) : m_model(model)
{
    RowView::setModel(model);
    setItemDelegateForColumn(PipelineListModel::nameColumn, new IndentingDelegate(this));
    setSelectionMode(ExtendedSelection);
    setTextElideMode(Qt::ElideMiddle); // Names differ most at their ends.
    setHorizontalScrollMode(ScrollPerPixel);
    wrapText();
    setVerticalScrollMode(ScrollPerItem); // Pixels would have to be added up over a million rows.
}

void PipelineListView::fitColumns(const QVariantList& widths)
{
    fitColumnsToSample(1, 13);
    for (int column = 1; column <= widths.size() && column < m_model->columnCount(); ++column)
        setColumnWidth(column, widths[column - 1].toInt());
    fitNameColumn();
}

/// With many columns the list scrolls sideways, so that names stay readable.
void PipelineListView::fitNameColumn()
{
    const int others = horizontalHeader()->length() - columnWidth(PipelineListModel::nameColumn);
    setColumnWidth(PipelineListModel::nameColumn,
                   std::max(viewport()->width() - others,
                            17 * fontMetrics().horizontalAdvance('0') + std::max(iconSize().width(), 0)));
}

void PipelineListView::resizeEvent(QResizeEvent* event)
{
    RowView::resizeEvent(event);
    fitNameColumn();
}

int PipelineListView::heightOfDetail(int row) const
{
    const QString detail = m_model->index(row, 0).data(PipelineListModel::detailRole).toString();
    if (detail.isEmpty() || !m_model->isOpen(row) || areMany(static_cast<std::size_t>(m_model->rowCount())))
        return 0;
    return QFontMetrics(fontOf(TextStyle::caption))
               .boundingRect(0, 0, viewport()->width() - 2 * indentation, 0, Qt::TextWordWrap, detail)
               .height() +
           2;
}

int PipelineListView::heightOfRow(int row) const
{
    const PipelineRows::Row& shown = m_model->rowAt(row);
    const int width = shown.isHeading ? viewport()->width() : columnWidth(PipelineListModel::nameColumn);
    const int name =
        heightOfText(m_model->index(row, 0), (shown.isHeading ? width : roomInCell(m_model->index(row, 0), width)) -
                                                 (shown.depth + 1) * indentation);
    return shown.isHeading ? name + heightOfDetail(row) : std::max(name, RowView::heightOfRow(row));
}

void PipelineListView::paintEvent(QPaintEvent* event)
{
    RowView::paintEvent(event);
    // Headings take the whole width. Spans would do that too, at a cost for each one, in sight or not.
    QPainter painter(viewport());
    for (int row = rowAt(0); row >= 0 && row < m_model->rowCount() && rowViewportPosition(row) < viewport()->height();
         ++row) {
        if (!m_model->rowAt(row).isHeading)
            continue;
        const QModelIndex index = m_model->index(row, PipelineListModel::nameColumn);
        QStyleOptionViewItem option;
        initViewItemOption(&option);
        option.rect = {0, rowViewportPosition(row), viewport()->width(), rowHeight(row)};
        option.state.setFlag(QStyle::State_Selected,
                             selectionModel()->isSelected(index) || (hasFocus() && currentIndex().row() == row));
        painter.fillRect(option.rect, index.data(Qt::BackgroundRole).value<QColor>());
        const int detail = heightOfDetail(row);
        option.rect.setHeight(option.rect.height() - detail);
        painter.setFont(fontOf(TextStyle::caption));
        painter.setPen(dimText(palette()));
        painter.drawText(QRect(indentation + 3, option.rect.bottom(), viewport()->width() - 2 * indentation, detail),
                         Qt::TextWordWrap,
                         detail > 0 ? index.data(PipelineListModel::detailRole).toString() : QString());
        itemDelegateForIndex(index)->paint(&painter, option, index);
    }
}

void PipelineListView::mousePressEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos()).siblingAtColumn(PipelineListModel::nameColumn);
    if (index.isValid() && m_model->rowAt(index.row()).children > 0 &&
        arrowRect(visualRect(index), m_model->rowAt(index.row())).contains(event->pos()))
        Q_EMIT toggled(index.row());
    else
        RowView::mousePressEvent(event);
}

void PipelineListView::keyPressEvent(QKeyEvent* event)
{
    const int row = currentIndex().row();
    if (row >= 0 && m_model->rowAt(row).children > 0 &&
        event->key() == (m_model->isOpen(row) ? Qt::Key_Left : Qt::Key_Right)) {
        Q_EMIT toggled(row);
    } else if (row >= 0 && event->key() == Qt::Key_Left && m_model->rowAt(row).depth > 0) {
        int parent = row;
        while (m_model->rowAt(parent).depth >= m_model->rowAt(row).depth)
            --parent;
        selectionModel()->setCurrentIndex(m_model->index(parent, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    } else {
        RowView::keyPressEvent(event);
    }
}

} // namespace psokiln::ui
