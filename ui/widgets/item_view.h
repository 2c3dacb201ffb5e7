#pragma once

#include "ui/widgets/table_model.h"

#include <QStyledItemDelegate>
#include <QTableView>
#include <QTreeView>

namespace psokiln::ui {

/// A single selected row is only where the user is, so it stands for all of them.
enum class RowChoice : std::uint8_t { all, selected, selectedIfSeveral };

/// Asks for a file, and writes the view's visible columns to it.
void exportCsv(QAbstractItemView& view, RowChoice rows);

/// The height that a row needs to show a cell whole, in a column of this width.
int heightOfText(const QModelIndex& index, int width);

class Document;

/// A pipeline's thumbnail, a blank until that is drawn, or the sign of its damage.
QIcon thumbnailIcon(Document& document, PipelineIndex pipeline);

/// Draws a cell's bar behind its text.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
};

/// What every tree and table has: it says why it is empty, draws bars, and copies and exports itself.
template <typename Base> class ItemView : public Base {
public:
    ItemView();

    void setPlaceholder(const QString& text);
    /// One width in characters for each column. Those with 0 share the rest of the room.
    void setColumnWidths(std::initializer_list<int> widths);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    virtual QString placeholder() const { return m_placeholder; }

private:
    QString m_placeholder;
};

/// A sortable list of whole rows. Unlike a tree view, a table does no work for rows that are out of sight.
class RowView : public ItemView<QTableView> {
public:
    RowView();

    void setModel(QAbstractItemModel* model) override;
    void scrollTo(const QModelIndex& index, ScrollHint hint = EnsureVisible) override;
    /// Fits the columns from `first` on.
    void fitColumnsToSample(int first, int mostCharacters);
    /// Rows grow to show their text whole, unless there are very many.
    void wrapText();
    /// Makes room for thumbnails of this size in the first column. 0 goes back to icons.
    void showPictures(int side);

protected:
    void paintEvent(QPaintEvent* event) override;
    virtual int heightOfRow(int row) const;
    /// What is left of a width after the cell's indent and thumbnail.
    int roomInCell(const QModelIndex& index, int width) const;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
};

class TableView : public RowView {
    Q_OBJECT

public:
    TableView(const QStringList& headers, std::initializer_list<int> widths, const QString& placeholder = {});

    TableModel& table() { return *m_model; }
    /// Makes an item current, now or once it is listed, without emitting chosen().
    void showItem(TableModel::Item item);

Q_SIGNALS:
    /// Emitted on a click, or when the keyboard moves to an item.
    void chosen(std::uint32_t item);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    QString placeholder() const override;

private:
    TableModel* m_model;
    std::optional<TableModel::Item> m_awaited;
};

} // namespace psokiln::ui
