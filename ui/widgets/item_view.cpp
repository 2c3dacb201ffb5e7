#include "ui/widgets/item_view.h"

#include "report/table.h"
#include "ui/dialogs/prompts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace psokiln::ui {
namespace {

void appendRows(Rows& rows, const QAbstractItemModel& model, const QModelIndex& parent)
{
    for (int row = 0; row < model.rowCount(parent); ++row) {
        auto& cells = rows.emplace_back();
        for (int column = 0; column < model.columnCount(); ++column)
            cells.push_back(model.index(row, column, parent).data(Cell::exportRole).toString().toStdString());
        appendRows(rows, model, model.index(row, 0, parent));
    }
}

class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (const QVariant share = index.data(Cell::barRole); share.isValid()) {
            QRectF bar = option.rect.adjusted(1, 2, -1, -2);
            bar.setWidth(bar.width() * share.toDouble());
            painter->fillRect(bar, mixed(option.palette.color(QPalette::Base), colors::accent, 0.45));
        }
        QStyledItemDelegate::paint(painter, option, index);
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return {QStyledItemDelegate::sizeHint(option, index).width(), option.fontMetrics.height() + 6};
    }
};

} // namespace

ItemView::ItemView()
{
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setIndentation(14);
    setItemDelegate(new BarDelegate(this));
    setMinimumSize(80, 50);
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction(tr("Export table as CSV…"), this, &ItemView::exportCsv);
}

void ItemView::exportCsv()
{
    Rows rows(1);
    for (int column = 0; column < model()->columnCount(); ++column)
        rows[0].push_back(model()->headerData(column, Qt::Horizontal).toString().toStdString());
    appendRows(rows, *model(), {});
    const auto path = askWhereToSave(this, tr("Export table"), pathOf(objectName().toLower() + ".csv"),
                                     tr("Comma-separated values (*.csv)"), "csv");
    if (const auto written = path ? replaceFile(*path, pso::asBytes(csvText(rows))) : Result<>(); !written)
        ask(this, tr("The table was not exported."), qs(written.error().message), {tr("Close")});
}

void ItemView::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    viewport()->update();
}

void ItemView::setColumnWidths(std::initializer_list<int> widths)
{
    int section = 0;
    for (const int width : widths) {
        header()->setSectionResizeMode(section, width == 0 ? QHeaderView::Stretch : QHeaderView::Interactive);
        header()->resizeSection(section++, width * fontMetrics().horizontalAdvance('0'));
    }
}

void ItemView::makeSortable()
{
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    header()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
}

void ItemView::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(dimText(palette()));
    painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
}

TableView::TableView(const QStringList& headers, std::initializer_list<int> widths, const QString& placeholder)
    : m_model(new TableModel(headers, this))
{
    setModel(m_model);
    setRootIsDecorated(false);
    setColumnWidths(widths);
    setPlaceholder(placeholder);
    makeSortable();
    connect(this, &QTreeView::clicked, this,
            [this](const QModelIndex& index) { Q_EMIT chosen(m_model->itemAt(index)); });
}

void TableView::showItem(TableModel::Item item)
{
    setCurrentIndex(m_model->indexOf(item));
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    const QModelIndex before = currentIndex();
    ItemView::keyPressEvent(event);
    if (currentIndex().isValid() && (currentIndex() != before || event->key() == Qt::Key_Return))
        Q_EMIT chosen(m_model->itemAt(currentIndex()));
}

} // namespace psokiln::ui
