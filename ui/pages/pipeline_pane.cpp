#include "ui/pages/pipeline_pane.h"

#include "analysis/machine_stats.h"
#include "analysis/materials.h"
#include "analysis/query.h"
#include "model/wording.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace psokiln::ui {

PipelinePane::PipelinePane(Document& document, const Actions& actions)
    : Page(document),
      m_search(named(tr("Search"), new QLineEdit)),
      m_searchNote(named(tr("Search result"), plainLabel())),
      m_grouping(named(tr("Group by"), new QComboBox)),
      m_view(named(tr("Pipelines"), new ItemView)),
      m_model(new PipelineListModel(this))
{
    m_search->setPlaceholderText(tr("Search: a name, or cull=none"));
    m_search->setClearButtonEnabled(true);
    m_search->setToolTip(asToolTip(tr("Words that must all "
                                      "hold:\nrock\nraster.cull=none\ndepth.func!=less\nraster.depth_bias>0\nstatus="
                                      "damaged\nuses=<component id>\nkeyword=_NORMALMAP")));
    m_grouping->addItems({tr("Base"), tr("Family"), tr("Shader"), tr("Nothing")});
    m_view->setModel(m_model);
    const auto pipelines = document.archive().pipelines();
    const bool hasOnlyMaterials = !pipelines.empty() && mainShader(pipelines[0]) != noComponent &&
                                  mainShader(pipelines[0]) == pipelines[0].components[materialSlot];
    if (hasOnlyMaterials) {
        m_grouping->setCurrentIndex(static_cast<int>(PipelineListModel::Grouping::shader));

        m_view->hideColumn(PipelineListModel::stagesColumn);
    }
    // Where pipelines are named by hashes, their shaders' debug names say more than their stages.
    const bool hasLabels =
        std::ranges::any_of(pipelines.first(std::min<std::size_t>(pipelines.size(), 20)),
                            [&](const Pipeline& it) { return !debugLabel(document.archive(), it).empty(); });
    m_view->setColumnWidths({hasLabels ? 20 : 0, hasLabels ? 10 : 12, 7, 0});
    m_view->hideColumn(hasLabels ? PipelineListModel::stagesColumn : PipelineListModel::labelColumn);
    m_view->makeSortable();
    if (hasOnlyMaterials)
        m_view->sortByColumn(PipelineListModel::nameColumn, Qt::AscendingOrder);
    m_view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_view->insertActions(m_view->actions().front(),
                          {actions.newVariant, actions.variantFromPreset->menuAction(),
                           actions.applyPreset->menuAction(), actions.setField, actions.matrix,
                           actions.copyState->menuAction(), actions.pasteState, actions.compare, actions.rename,
                           actions.duplicate, actions.remove, actions.extract, actions.explain});
    m_searchNote->hide();
    setLayout(column({m_search, m_searchNote, {m_view, 1}, row({new QLabel(tr("Group by")), {m_grouping, 1}})}, 4));

    const auto refresh = [this] {
        showArchive();
        showSelection();
    };
    connect(m_search, &QLineEdit::textChanged, this, refresh);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, refresh);
    connect(m_model, &QAbstractItemModel::modelReset, this, [this] {
        m_view->expandAll();
        for (int row = 0; row < m_model->rowCount(); ++row) {
            if (m_model->pipelineAt(m_model->index(row, 0)) == noPipeline)
                m_view->setFirstColumnSpanned(row, {}, true);
        }
        if (!m_isSyncing) // Sorted by its header.
            showSelection();
    });
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &PipelinePane::takeSelectionFromView);
}

void PipelinePane::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void PipelinePane::selectAllShown()
{
    m_view->setFocus();
    m_view->selectAll();
}

void PipelinePane::setQuery(const QString& query)
{
    m_search->setText(query);
}

QString PipelinePane::query() const
{
    return m_search->text().trimmed();
}

void PipelinePane::showArchive()
{
    const QScopedValueRollback syncing(m_isSyncing, true);
    const Archive& archive = m_document.archive();
    const auto parsed = Query::parse(query().toStdString());
    std::vector<PipelineIndex> shown = parsed.value_or(Query()).run(archive);
    m_searchNote->setText(parsed
                              ? tr("%1 of %2").arg(qs(grouped(shown.size())), qs(counted(archive.size(), "pipeline")))
                              : qs(parsed.error().message));
    m_searchNote->setVisible(!query().isEmpty());
    m_view->setPlaceholder(archive.size() == 0 ? tr("This archive has no pipelines.") : tr("No pipeline matches."));

    const int scrolled = m_view->verticalScrollBar()->value();
    m_model->setPipelines(m_document.snapshot(), std::move(shown),
                          static_cast<PipelineListModel::Grouping>(m_grouping->currentIndex()));
    m_view->verticalScrollBar()->setValue(scrolled);
}

void PipelinePane::showSelection()
{
    if (m_isSyncing)
        return;
    const QScopedValueRollback syncing(m_isSyncing, true);
    std::vector<QModelIndex> indexes;
    for (const PipelineIndex pipeline : selection().pipelines()) {
        if (const QModelIndex index = m_model->indexOf(pipeline); index.isValid())
            indexes.push_back(index);
    }
    if (!indexes.empty())
        m_view->selectionModel()->setCurrentIndex(indexes.front(), QItemSelectionModel::NoUpdate);

    // Runs of neighbours make one range each: Qt is slow with many.
    std::ranges::sort(indexes, {},
                      [](const QModelIndex& index) { return std::pair(index.parent().internalId(), index.row()); });
    QItemSelection ranges;
    for (std::size_t first = 0, last = 0; first < indexes.size(); first = ++last) {
        while (last + 1 < indexes.size() && indexes[last + 1] == indexes[last].siblingAtRow(indexes[last].row() + 1))
            ++last;
        ranges.select(indexes[first], indexes[last]);
    }
    m_view->selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void PipelinePane::takeSelectionFromView()
{
    if (m_isSyncing)
        return;
    const QScopedValueRollback syncing(m_isSyncing, true);
    std::vector<std::string> names;
    for (const QItemSelectionRange& range : m_view->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            if (const PipelineIndex pipeline = m_model->pipelineAt(m_model->index(row, 0, range.parent()));
                pipeline != noPipeline)
                names.push_back(m_document.archive()[pipeline].name);
        }
    }
    selection().select(std::move(names));
}

} // namespace psokiln::ui
