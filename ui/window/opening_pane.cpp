#include "ui/window/opening_pane.h"

#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

#include <QLabel>

namespace psokiln::ui {

class OpeningPane::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void append(EarlyNames more)
    {
        if (more.count == 0)
            return;
        const int end = rowCount() + static_cast<int>(more.count);
        beginInsertRows({}, rowCount(), end - 1);
        m_byEnd.emplace(end, std::move(more));
        endInsertRows();
    }

    void clear()
    {
        beginResetModel();
        m_byEnd.clear();
        endResetModel();
    }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() || m_byEnd.empty() ? 0 : m_byEnd.rbegin()->first;
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : 2; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        if (index.column() == 1)
            return Cell{OpeningPane::tr("Checking…"), Cell::dim}.data(role);
        const auto& [end, names] = *m_byEnd.upper_bound(index.row());
        return Cell{qs(names.at(names.count - static_cast<std::size_t>(end - index.row())))}.data(role);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
            return {};
        return section == 0 ? OpeningPane::tr("Pipeline") : OpeningPane::tr("Status");
    }

private:
    std::map<int, EarlyNames> m_byEnd;
};

OpeningPane::OpeningPane() : m_title(headingLabel()), m_model(new Model(this))
{
    auto* list = named(tr("First pipelines"), new RowView);
    list->setModel(m_model);
    list->setSortingEnabled(false);
    list->setColumnWidths({0, 12});
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setLayout(column({m_title, {list, 1}}, 4));
    hide();
}

void OpeningPane::add(const QString& file, EarlyNames more)
{
    constexpr int fewestWorthShowing = 500; // For fewer, it would only flash.
    m_title->setText(tr("Opening %1").arg(file));
    m_model->append(std::move(more));
    setVisible(m_model->rowCount() >= fewestWorthShowing);
}

void OpeningPane::finish()
{
    hide();
    m_model->clear();
}

} // namespace psokiln::ui
