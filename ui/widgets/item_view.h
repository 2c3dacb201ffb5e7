#pragma once

#include "ui/models/table_model.h"

#include <QTreeView>

namespace psokiln::ui {

/// The tree view that every list is built on: it says why it is empty, and draws bars.
class ItemView : public QTreeView {
public:
    ItemView();

    void setPlaceholder(const QString& text);

    /// One width in characters for each column. Those with 0 share the rest of the room.
    void setColumnWidths(std::initializer_list<int> widths);

    /// Sortable by its headers, and in the model's own order until one is clicked.
    void makeSortable();
    /// Asks for a file, and writes every row to it.
    void exportCsv();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_placeholder;
};

class TableView : public ItemView {
    Q_OBJECT

public:
    TableView(const QStringList& headers, std::initializer_list<int> widths, const QString& placeholder = {});

    TableModel& table() { return *m_model; }

    /// Makes an item current, without emitting chosen().
    void showItem(TableModel::Item item);

Q_SIGNALS:
    /// By a click, or by moving to it with the keyboard.
    void chosen(std::uint32_t item);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    TableModel* m_model;
};

} // namespace psokiln::ui
