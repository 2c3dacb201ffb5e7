#include "ui/shell/opening_pane.h"

#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QLabel>

namespace psokiln::ui {

OpeningPane::OpeningPane()
    : m_title(headingLabel()),
      m_list(named(tr("First pipelines"), new TableView({tr("Pipeline"), tr("Status")}, {0, 12})))
{
    m_list->setSortingEnabled(false);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setLayout(column({m_title, {m_list, 1}}, spacing::tight));
    hide();
}

void OpeningPane::showNames(const QString& file, std::vector<std::string> names)
{
    constexpr std::size_t fewestWorthShowing = 500; // A shorter list would only flash by.
    m_title->setText(tr("Opening %1").arg(file));
    const std::size_t count = names.size();
    m_list->table().setItems(countUpTo(count), [names = std::move(names)](std::size_t index, int column) {
        return column == 0 ? Cell{qs(names[index])} : Cell{tr("Checking…"), Cell::dim};
    });
    setVisible(count >= fewestWorthShowing);
}

void OpeningPane::finish()
{
    hide();
    m_list->table().setItems({}, {});
}

} // namespace psokiln::ui
