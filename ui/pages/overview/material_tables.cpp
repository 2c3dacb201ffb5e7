#include "ui/pages/overview/material_tables.h"

#include "query/query_words.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

MaterialTables::MaterialTables(MaterialCounts counts)
{
    const auto all = std::make_shared<const MaterialCounts>(std::move(counts));
    const auto viewOf = [&](const MaterialCounts::Table& table) {
        auto* view = named(qs(table.label), new TableView({qs(table.label), qs(all->variantsLabel), tr("Pipelines")},
                                                          {0, 10, 16}, tr("None.")));
        view->table().setItems(countUpTo(table.rows.size()), [all, &rows = table.rows](std::size_t index, int column) {
            return column == 0
                       ? Cell{.text = qs(rows[index].name), .style = Cell::link, .toolTip = qs(rows[index].name)}
                   : column == 1 ? Cell::count(rows[index].variants)
                                 : Cell::count(rows[index].pipelines).withBar(rows[0].pipelines);
        });
        view->wrapText();
        view->setTextElideMode(Qt::ElideLeft); // Paths differ at their ends.
        connect(view, &TableView::chosen, this, [this, all, &table](std::size_t index) {
            Q_EMIT queryChosen(qs(QueryWord{std::string(table.queryWord), "=", table.rows[index].name}.spelled()));
        });
        return view;
    };
    auto* unused = named(tr("Unused"), new TableView({qs(all->unusedLabel)}, {0}, tr("None.")));
    unused->wrapText();
    unused->table().setItems(countUpTo(all->unused.size()),
                             [all](std::size_t index, int) { return Cell{qs(all->unused[index])}; });
    for (const MaterialCounts::Table& table : all->tables)
        addTab(viewOf(table), qs(table.label));
    addTab(unused, tr("Unused (%1)").arg(all->unused.size()));
}

} // namespace psokiln::ui
