#include "ui/pages/variant/selection_table.h"

#include "model/shader_variant.h"
#include "query/common_state.h"
#include "ui/support/text.h"

#include <QHeaderView>

namespace psokiln::ui {

SelectionTable::SelectionTable(Document& document) : TableView({}, {}), m_document(document)
{
    wrapText();
    setHorizontalScrollMode(ScrollPerPixel);
    connect(this, &QAbstractItemView::doubleClicked, this,
            [this](const QModelIndex& index) { m_document.selection().selectPipeline(table().itemAt(index)); });
}

void SelectionTable::compare()
{
    constexpr std::size_t workForEach = 20;
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto selected = std::make_shared<const std::vector<PipelineIndex>>(m_document.selection().pipelines());
    table().awaitItems();
    const auto show = [this, snapshot, selected](const std::vector<Column>& columns) {
        const Archive& archive = snapshot->archive();
        table().setHeaders(QStringList(tr("Pipeline")) + qsList(mapped(columns, &Column::title)));
        horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
        setSortingEnabled(!areMany(workForEach * selected->size()));
        const auto cells = [snapshot, &archive, columns, usual = Distinctions(archive, *selected)](PipelineIndex index,
                                                                                                   std::size_t column) {
            if (column == 0)
                return Cell::pipeline(*snapshot, index);
            if (columns[column - 1].name == "material.keywords")
                return Cell{qs(keywordChanges(usual.usualKeywords(), keywordsOf(archive, archive[index])))};
            return Cell::value(columns[column - 1].valueOf(archive, archive[index]));
        };
        table().setItems(*selected, cells);
        fitColumnsToSample(0, 36);
        Q_EMIT compared(columns.size());
    };
    m_comparing.start(
        workForEach * selected->size(),
        [snapshot, selected] { return differingColumns(snapshot->archive(), *selected); }, show);
}

} // namespace psokiln::ui
