#include "ui/shell/opening_pane.h"

#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

#include <QLabel>

namespace psokiln::ui {

class OpeningPane::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setNames(std::vector<std::string> names)
    {
        beginResetModel();
        m_names = std::move(names);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_names.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : 2; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        if (index.column() == 1)
            return Cell{OpeningPane::tr("Checking…"), Cell::dim}.data(role);
        return Cell{qs(m_names[static_cast<std::size_t>(index.row())])}.data(role);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
            return {};
        return section == 0 ? OpeningPane::tr("Pipeline") : OpeningPane::tr("Status");
    }

private:
    std::vector<std::string> m_names;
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

void OpeningPane::showNames(const QString& file, std::vector<std::string> names)
{
    constexpr int fewestWorthShowing = 500; // A shorter list would only flash by.
    m_title->setText(tr("Opening %1").arg(file));
    m_model->setNames(std::move(names));
    setVisible(m_model->rowCount() >= fewestWorthShowing);
}

void OpeningPane::finish()
{
    hide();
    m_model->setNames({});
}

} // namespace psokiln::ui
