#include "ui/window/opening_pane.h"

#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

#include <QLabel>
#include <QScrollBar>

namespace psokiln::ui {

OpeningPane::OpeningPane()
    : m_title(headingLabel()),
      m_list(named(tr("First pipelines"), new TableView({tr("Pipeline"), tr("Status")}, {0, 12})))
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setLayout(column({m_title, {m_list, 1}}, 4));
    hide();
}

void OpeningPane::add(const QString& file, const std::vector<std::string>& names)
{
    m_title->setText(tr("Opening %1").arg(file));
    m_names.insert(m_names.end(), names.begin(), names.end());
    const int scrolled = m_list->verticalScrollBar()->value();
    m_list->table().setItems(firstItems(m_names.size()), [this](std::size_t index, int column) {
        return column == 0 ? Cell{qs(m_names[index])} : Cell{tr("Checking…"), Cell::dim};
    });
    m_list->verticalScrollBar()->setValue(scrolled);
    show();
}

void OpeningPane::finish()
{
    hide();
    m_list->table().setItems({}, {});
    m_names = {};
}

} // namespace psokiln::ui
