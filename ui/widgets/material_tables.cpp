#include "ui/widgets/material_tables.h"

#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

#include <QLabel>

namespace psokiln::ui {

MaterialTables::MaterialTables()
    : m_shaders(named(tr("Shaders"), new TableView({tr("Shader"), tr("Variants"), tr("Pipelines")}, {0, 10, 16}))),
      m_keywords(named(tr("Keywords"), new TableView({tr("Keyword"), tr("Variants"), tr("Pipelines")}, {0, 10, 16},
                                                     tr("No shader has keywords.")))),
      m_withoutState(named(tr("Without state"), new TableView({tr("Shader variants with no state")}, {0},
                                                              tr("Every shader variant has state."))))
{
    setLayout(column(
        {plainLabel(
             tr("This format has no checksums and no shader code. Click a shader or keyword to list its pipelines.")),
         {m_shaders, 3},
         {m_keywords, 3},
         {m_withoutState, 2}}));
    connect(m_shaders, &TableView::chosen, this,
            [this](std::size_t index) { Q_EMIT queryChosen(qs("shader=\"" + m_counts.shaders[index].name + '"')); });
    connect(m_keywords, &TableView::chosen, this,
            [this](std::size_t index) { Q_EMIT queryChosen(qs("keyword=" + m_counts.keywords[index].name)); });
}

void MaterialTables::setCounts(MaterialCounts counts)
{
    m_counts = std::move(counts);
    for (const auto& [table, list] :
         {std::pair(m_shaders, &m_counts.shaders), std::pair(m_keywords, &m_counts.keywords)}) {
        table->table().setItems(firstItems(list->size()), [all = *list](std::size_t index, int column) {
            return column == 0   ? Cell{qs(all[index].name), Cell::link}
                   : column == 1 ? Cell::count(all[index].variants)
                                 : Cell::count(all[index].pipelines).withBar(all[0].pipelines);
        });
    }
    m_withoutState->table().setItems(
        firstItems(m_counts.withoutState.size()),
        [all = m_counts.withoutState](std::size_t index, int) { return Cell{qs(all[index])}; });
}

} // namespace psokiln::ui
