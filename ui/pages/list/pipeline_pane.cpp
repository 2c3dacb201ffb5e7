#include "ui/pages/list/pipeline_pane.h"

#include "base/wording.h"
#include "query/search.h"
#include "ui/pages/list/column_menu.h"
#include "ui/pages/list/pipeline_list_view.h"
#include "ui/pages/list/search_box.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolButton>

namespace psokiln::ui {
namespace {

/// Its menu is filled each time that it opens.
QPushButton* menuButton(const Caption& caption, std::function<void(QMenu&)> fill)
{
    auto* button = withName(caption.name, new QPushButton(caption.text));
    button->setMenu(new QMenu(button));
    QObject::connect(button->menu(), &QMenu::aboutToShow, button, [menu = button->menu(), fill = std::move(fill)] {
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        menu->clear();
        fill(*menu);
    });
    return button;
}

QMenu& passingMenu(QWidget* parent)
{
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    return *menu;
}

} // namespace

PipelinePane::PipelinePane(Document& document, const Actions& actions)
    : Page(document),
      m_search(named(tr("Search"), new SearchBox(document))),
      m_searchNote(named(tr("Search result"), plainLabel())),
      m_grouping(menuButton({"groupBy", {}}, [this](QMenu& menu) { fillGroupingMenu(menu); })),
      m_pictures(withName("pictures", new QToolButton)),
      m_model(new PipelineListModel(document, this)),
      m_view(named(tr("Pipelines"), new PipelineListView(m_model))),
      m_layout(ListLayout::suitedTo(document.archive()))
{
    m_view->insertActions(m_view->actions().front(),
                          {actions.newVariant, actions.variantFromPreset->menuAction(),
                           actions.applyPreset->menuAction(), actions.matrix, actions.copyState->menuAction(),
                           actions.pasteState, actions.compare, actions.rename, actions.duplicate, actions.remove,
                           actions.extract, actions.explain});
    m_searchNote->hide();
    m_view->setPlaceholder(tr("Listing…"));
    m_grouping->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QPushButton* columns = menuButton({"columns", tr("Columns")}, [this](QMenu& menu) { fillColumnMenu(menu); });
    auto* fold = named(tr("Close or open all groups"), new QToolButton);
    fold->setText("±");
    fold->setToolTip(fold->accessibleName());
    connect(fold, &QToolButton::clicked, this, &PipelinePane::toggleAll);
    m_pictures->setText(tr("Pictures"));
    m_pictures->setToolTip(tr("Show a picture of each pipeline"));
    m_pictures->setCheckable(true);
    connect(m_pictures, &QToolButton::clicked, this, [this](bool isOn) {
        m_layout.hasPictures = isOn;
        relist();
    });
    connect(&document.thumbnails(), &Thumbnails::changed, this, [this] {
        if (m_layout.hasPictures)
            m_view->viewport()->update();
    });
    setLayout(
        column({row({{m_search, 1}, m_pictures}), {m_view, 1}, m_searchNote, row({fold, {m_grouping, 1}, columns})},
               spacing::tight));

    QHeaderView* header = m_view->horizontalHeader();
    for (QWidget* widget : std::initializer_list<QWidget*>{m_view, header})
        widget->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_view, &QWidget::customContextMenuRequested, this, &PipelinePane::showCellMenu);
    connect(header, &QWidget::customContextMenuRequested, this, &PipelinePane::showHeaderMenu);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &PipelinePane::sortBy);
    connect(m_search, &QLineEdit::textChanged, this, &PipelinePane::showArchive);
    connect(m_search, &SearchBox::left, this, [this] {
        m_view->setFocus();
        if (!m_view->selectionModel()->hasSelection())
            m_view->selectRow(m_model->rowCount() > 0 && m_model->rowAt(0).isHeading ? 1 : 0);
    });
    connect(m_view, &PipelineListView::toggled, this, &PipelinePane::toggle);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &PipelinePane::takeSelectionFromView);
    connect(m_view, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) {
        if (m_view->selectionModel()->isSelected(index)) // The view sees no change, but hidden pipelines must go.
            takeSelectionFromView();
    });
    connect(&document, &Document::fileStateChanged, this, &PipelinePane::markUnbaked);
}

void PipelinePane::fillColumnMenu(QMenu& menu)
{
    addColumnChoices(
        menu, m_document.snapshot(),
        [this](const std::string& name) { return std::ranges::count(m_layout.columns, name, &Column::name) > 0; },
        [this](const Column& column) { toggleColumn(column); });
}

void PipelinePane::fillGroupingMenu(QMenu& menu)
{
    withName("nothing", menu.addAction(tr("Nothing"), this, [this] { groupBy({}); }));
    addColumnChoices(
        menu, m_document.snapshot(),
        [this](const std::string& name) { return m_layout.grouping && m_layout.grouping->name == name; },
        [this](const Column& column) { groupBy(column); });
}

void PipelinePane::showCellMenu(const QPoint& point)
{
    QMenu& menu = passingMenu(this);
    const QModelIndex index = m_view->indexAt(point);
    if (const Column* column = index.isValid() && isCurrent() ? m_model->columnAt(index) : nullptr) {
        const ColumnValue value =
            column->valueOf(m_document.archive(), m_document.archive()[m_model->rowAt(index.row()).pipeline]);
        const QString what =
            asCaption(qs(column->title) + ": " + (value.label.empty() ? tr("none") : qs(value.label).left(60)));
        if (std::optional<QueryWord> word = wordSelecting(*column, value)) {
            for (const Caption& caption : {Caption{"showOnly", tr("Show only %1")}, Caption{"hide", tr("Hide %1")}}) {
                withName(caption.name, menu.addAction(caption.text.arg(what), this, [this, more = qs(word->spelled())] {
                    setQuery((m_search->text().trimmed() + ' ' + more).trimmed());
                }));
                word->path.insert(word->path.begin(), '!');
            }
            menu.addSeparator();
        }
    }
    menu.addActions(m_view->actions());
    menu.popup(m_view->viewport()->mapToGlobal(point));
}

void PipelinePane::showHeaderMenu(const QPoint& point)
{
    QMenu& menu = passingMenu(this);
    if (const int section = m_view->horizontalHeader()->logicalIndexAt(point); section > 0) {
        const Column column = m_model->listing().request.layout.columns[static_cast<std::size_t>(section - 1)];
        menu.addAction(tr("Group by %1").arg(asCaption(qs(column.title))), this, [=, this] { groupBy(column); });
        menu.addAction(tr("Remove this column"), this, [=, this] { toggleColumn(column); });
        menu.addSeparator();
    }
    fillColumnMenu(menu);
    menu.popup(m_view->horizontalHeader()->mapToGlobal(point));
}

void PipelinePane::toggleColumn(const Column& column)
{
    if (std::erase_if(m_layout.columns, [&](const Column& each) { return each.name == column.name; }) == 0)
        m_layout.columns.push_back(column);
    else if (m_layout.sorting && m_layout.sorting->name == column.name)
        m_layout.sorting.reset();
    relist();
}

void PipelinePane::groupBy(std::optional<Column> column)
{
    m_layout.grouping = std::move(column);
    showArchive();
}

void PipelinePane::sortBy(int section, Qt::SortOrder order)
{
    if (m_isSyncing)
        return;
    const std::vector<Column>& shown = m_model->listing().request.layout.columns;
    m_layout.sorting.reset();
    if (section >= 0)
        m_layout.sorting = section == 0 ? propertyColumns().front() : shown[static_cast<std::size_t>(section - 1)];
    m_layout.isDescending = order == Qt::DescendingOrder;
    relist();
}

void PipelinePane::sortByMeasure(MeasureKind measure)
{
    const Column column = findColumn(m_document.archive(), measureKinds[measure].name).value();
    const std::vector<Column> usual = ListLayout::suitedTo(m_document.archive()).columns;
    if (usual.size() > 1 && std::ranges::equal(m_layout.columns, usual, {}, &Column::name, &Column::name))
        m_layout.columns.pop_back(); // They fill the pane, and the user did not choose them.
    if (std::ranges::count(m_layout.columns, column.name, &Column::name) == 0)
        m_layout.columns.insert(m_layout.columns.begin(), column);
    m_layout.sorting = column;
    m_layout.isDescending = true;
    relist();
}

QVariantMap PipelinePane::saveState() const
{
    QVariantMap state = m_layout.saved();
    QVariantList widths;
    for (int column = 1; column < m_model->columnCount(); ++column)
        widths.append(m_view->columnWidth(column));
    state.insert({{"search", m_search->text()}, {"widths", widths}});
    return state;
}

void PipelinePane::restoreState(const QVariantMap& state)
{
    m_layout = ListLayout::restored(m_document.archive(), state);
    m_savedWidths = state["widths"].toList();
    const QSignalBlocker untilShown(m_search);
    m_search->setText(state["search"].toString());
}

void PipelinePane::focusList()
{
    m_view->setFocus();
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

void PipelinePane::step(int direction)
{
    const int count = isCurrent() ? m_model->rowCount() : 0;
    const auto current = count > 0 && selection().current() != noPipeline
                             ? m_model->listing().rows.rowOf(selection().current())
                             : std::nullopt;
    for (int tried = 0, row = current ? static_cast<int>(*current) : direction > 0 ? -1 : 0; tried < count; ++tried) {
        row = (row + direction + count) % count;
        if (!m_model->rowAt(row).isHeading) {
            selection().selectPipeline(m_model->rowAt(row).pipeline);
            return;
        }
    }
}

QString PipelinePane::searchText() const
{
    return m_search->text();
}

void PipelinePane::setQuery(const QString& query)
{
    m_search->setText(query);
}

QString PipelinePane::query() const
{
    return qs(queryForSearch(m_document.archive(), m_search->text().toStdString()));
}

void PipelinePane::showArchive()
{
    if (!m_document.isFollowing())
        m_collapsed.clear();
    relist();
}

void PipelinePane::toggle(int row)
{
    if (!isCurrent())
        return;
    if (!m_collapsed.erase(m_model->rowAt(row).key()))
        m_collapsed.insert(m_model->rowAt(row).key());
    m_toggledRow = row;
    relist();
}

void PipelinePane::toggleAll()
{
    if (!isCurrent())
        return;
    if (std::exchange(m_collapsed, {}).empty()) {
        for (const PipelineRows::Row& row : m_model->listing().rows.rows()) {
            if (row.children > 0)
                m_collapsed.insert(row.key());
        }
    }
    relist();
}

void PipelinePane::relist()
{
    PipelineListing::Request request{m_document.snapshot(), m_search->text().toStdString(), m_layout, m_collapsed};
    if (const PipelineListing::Request& shown = m_model->listing().request;
        isCurrent() && shown.groups && m_layout.grouping && m_layout.grouping->name == shown.layout.grouping->name)
        request.groups = shown.groups;
    m_calculation.start(
        m_document.archive().size(), [request] { return PipelineListing::of(request); },
        [this](PipelineListing listing) {
            showListing(std::move(listing));
            presort();
        });
}

/// Sorts in the background, so that the first click on a column need not wait.
void PipelinePane::presort()
{
    const std::size_t count = m_document.archive().size();
    const auto sortAhead = [snapshot = m_document.snapshot()] {
        snapshot->columnNames();
        return snapshot->orderByName();
    };
    if (areMany(count) && std::exchange(m_presorted, m_document.snapshot()).lock() != m_document.snapshot())
        m_presorting.start(count, sortAhead, [](auto) {});
}

void PipelinePane::markUnbaked()
{
    if (!isCurrent())
        return;
    if (m_document.needsRebake())
        m_model->markUnbaked([copy = m_document.workingCopy()](const Pipeline& it) { return copy.isUnbaked(it); });
    else
        m_model->markUnbaked({});
}

void PipelinePane::showLayout(const ListLayout& before)
{
    const ListLayout& layout = m_model->listing().request.layout;
    m_pictures->setChecked(layout.hasPictures);
    if (layout.hasPictures != before.hasPictures)
        m_view->showPictures(layout.hasPictures ? 3 * fontMetrics().height() : 0);
    m_grouping->setText(layout.grouping ? tr("Group: %1").arg(asCaption(qs(layout.grouping->title)))
                                        : tr("Not grouped"));
    if (!std::ranges::equal(layout.columns, before.columns, {}, &Column::name, &Column::name) ||
        layout.columns.empty() || layout.hasPictures != before.hasPictures)
        m_view->fitColumns(std::exchange(m_savedWidths, {}));
    const auto sorted =
        layout.sorting ? std::ranges::find(layout.columns, layout.sorting->name, &Column::name) : layout.columns.end();
    const int section = sorted != layout.columns.end() ? 1 + static_cast<int>(sorted - layout.columns.begin())
                        : layout.sorting               ? 0
                                                       : -1;
    m_view->horizontalHeader()->setSortIndicator(section,
                                                 layout.isDescending ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void PipelinePane::showListing(PipelineListing listing)
{
    m_view->setPlaceholder(m_document.archive().size() == 0 ? tr("This archive has no pipelines.")
                                                            : tr("No pipeline matches."));

    const bool isFirst = !m_model->listing().request.snapshot;
    const int scrolled = m_view->verticalScrollBar()->value();
    {
        const QScopedValueRollback syncing(m_isSyncing, true);
        const ListLayout before = m_model->listing().request.layout;
        m_model->setListing(std::move(listing));
        markUnbaked();
        m_view->doItemsLayout();
        showLayout(before);
    }
    // A document opens on its first pipeline, which grouping may have put far down.
    if (isFirst && m_model->rowCount() > 0 && selection().pipelines() == std::vector<PipelineIndex>{0})
        selection().startAt(m_model->rowAt(0).pipeline);
    m_view->verticalScrollBar()->setValue(scrolled);
    showSelection();
    if (const auto row = std::exchange(m_toggledRow, {})) {
        m_view->selectionModel()->setCurrentIndex(m_model->index(*row, 0), QItemSelectionModel::NoUpdate);
        m_view->verticalScrollBar()->setValue(scrolled);
    }
}

void PipelinePane::describeSearch(std::size_t hiddenSelected)
{
    const std::string& complaint = m_model->listing().complaint;
    const QString count =
        tr("%1 of %2")
            .arg(qs(grouped(m_model->listing().matches)), qs(counted(m_document.archive().size(), "pipeline")));
    m_searchNote->setText(
        !complaint.empty()
            ? qs(complaint)
            : count + (hiddenSelected > 0 ? tr("; %1 selected but hidden").arg(qs(grouped(hiddenSelected))) : ""));
    m_searchNote->setVisible(!m_model->listing().query.empty());
}

void PipelinePane::showSelection()
{
    if (m_isSyncing || !isCurrent())
        return;
    const QScopedValueRollback syncing(m_isSyncing, true);
    std::vector<bool> isSelected(m_model->rowCount() + 1);
    QModelIndex current;
    std::size_t hidden = selection().pipelines().size();
    for (const PipelineIndex pipeline : selection().pipelines()) {
        if (const auto row = m_model->listing().rows.rowOf(pipeline)) {
            isSelected[*row] = true;
            --hidden;
            current = current.isValid() ? current : m_model->index(static_cast<int>(*row), 0);
        }
    }
    describeSearch(hidden);
    const int scrolled = m_view->verticalScrollBar()->value();
    if (current.isValid())
        m_view->selectionModel()->setCurrentIndex(current, QItemSelectionModel::NoUpdate);
    if (m_document.isFollowing())
        m_view->verticalScrollBar()->setValue(scrolled);

    // Runs of neighbours make one range each: Qt is slow with many.
    QItemSelection ranges;
    for (auto first = std::ranges::find(isSelected, true); first != isSelected.end();) {
        const auto end = std::find(first, isSelected.end(), false);
        ranges.select(m_model->index(static_cast<int>(first - isSelected.begin()), 0),
                      m_model->index(static_cast<int>(end - isSelected.begin()) - 1, m_model->columnCount() - 1));
        first = std::find(end, isSelected.end(), true);
    }
    m_view->selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect);
}

void PipelinePane::takeSelectionFromView()
{
    if (m_isSyncing || !isCurrent())
        return;
    const QScopedValueRollback syncing(m_isSyncing, true);
    selection().select(m_model->pipelinesIn(m_view->selectionModel()->selection()));
    describeSearch(0);
}

} // namespace psokiln::ui
