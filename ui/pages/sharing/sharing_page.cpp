#include "ui/pages/sharing/sharing_page.h"

#include "base/wording.h"
#include "operations/info.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QComboBox>
#include <QLabel>
#include <QSplitter>
#include <QToolButton>

namespace psokiln::ui {
namespace {

/// The choices of which components to list. One for each lane follows.
enum ComponentScope : std::uint8_t { ofSelection, ofArchive, firstLane };

} // namespace

SharingPage::SharingPage(Document& document, const Actions& actions)
    : Page(document),
      m_summary(named(tr("Sharing summary"), titleLabel())),
      m_sizes(named(tr("Sharing sizes"), dimLabel())),
      m_folding(named(tr("Folding"), dimLabel())),
      m_foldOffer(widgetWith(row({{m_folding, 1}, buttonFor(actions.fold)}))),
      m_chart(named(tr("Sharing chart"), new LaneChart)),
      m_scope(named(tr("Components to list"), new QComboBox)),
      m_components(named(tr("Shared components"),
                         new TableView({tr("Stored once"), tr("Size"), tr("Users"), tr("Saves")}, {0, 8, 6, 9},
                                       tr("Select a pipeline to list what it is made of.")))),
      m_usersTitle(named(tr("Users title"), new QLabel)),
      m_users(named(tr("Users"), new TableView({tr("Pipeline"), tr("Unshared")}, {0, 8}, tr("No pipeline uses it."))))
{
    m_scope->addItems({tr("What the selected pipeline uses"), tr("All components")});
    m_scope->setMaxVisibleItems(24);
    m_scope->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_usersTitle->setFixedHeight(m_scope->sizeHint().height());
    m_usersTitle->setMinimumWidth(1);
    m_summary->setWordWrap(false);
    m_summary->setMinimumWidth(0);
    m_components->wrapText();
    m_users->wrapText();
    setLayout(column({row({m_summary, {m_sizes, 1}}),
                      m_chart,
                      {splitter(Qt::Horizontal, {{widgetWith(column({m_scope, m_components})), 11},
                                                 {widgetWith(column({m_usersTitle, m_users})), 9}}),
                       1},
                      m_foldOffer},
                     spacing::page));

    connect(m_scope, &QComboBox::activated, this, &SharingPage::listComponents);
    connect(m_components, &TableView::chosen, &selection(), &Selection::selectComponent);
    connect(m_users, &TableView::chosen, &selection(), &Selection::selectPipeline);
    connect(m_chart, &LaneChart::chosen, this, [this](std::size_t lane, ComponentIndex component) {
        m_scope->setCurrentIndex(firstLane + static_cast<int>(lane));
        listComponents();
        if (component != noComponent)
            selection().selectComponent(component);
    });
}

Page::PageReport SharingPage::report() const
{
    return {"sharing", [shown = project()](Job&) { return operations::sharing(shown); }};
}

void SharingPage::showArchive()
{
    const SnapshotPtr shown = m_document.snapshot();
    const SharingTotals& totals = shown->sharing.totals();
    m_summary->setText(tr("Sharing saves %1 %").arg(totals.percentSaved()));
    m_sizes->setText(tr("Decoded, the components take %1, in place of %2.")
                         .arg(qs(byteSize(totals.bytes)), qs(byteSize(totals.unsharedBytes))));
    const std::uint64_t foldable = shown->sharing.counts().couldBeVariants;
    m_folding->setText(tr("%1 from others only in blend, rasterizer or depth state.")
                           .arg(qs(counted(foldable, "pipeline differs", "pipelines differ"))));
    m_foldOffer->setVisible(foldable > 0);

    m_lanes.reset();
    m_listed.reset();
    m_lighting.abandon();
    m_chart->setLanes({}, {});
    m_components->table().awaitItems();
    const auto work = [shown] {
        return std::make_shared<const std::vector<SharingLane>>(lanesOf(shown->archive(), shown->sharing));
    };
    m_calculation.start(shown->archive().size(), work, [this, shown](LaneChart::Lanes lanes) {
        const QString scope = m_scope->currentText();
        while (m_scope->count() > firstLane)
            m_scope->removeItem(firstLane);
        m_scope->addItems(qsList(mapped(*lanes, &SharingLane::label)));
        m_scope->setCurrentIndex(std::max(m_scope->findText(scope), 0));
        m_lanes = std::move(lanes);
        m_chart->setLanes(shown, m_lanes);
        listComponents();
        lightUp();
    });
}

void SharingPage::showSelection()
{
    if (m_scope->currentIndex() == ofSelection)
        listComponents();
    m_components->showItem(selection().component());
    if (std::exchange(m_listed, selection().component()) != selection().component())
        listUsers();
    m_users->showItem(selection().current());
    lightUp();
}

void SharingPage::lightUp()
{
    if (!m_lanes)
        return;
    const ComponentIndex component = selection().component();
    const auto work = [shown = m_document.snapshot(), lanes = m_lanes, component, selected = selection().pipelines()] {
        return usesBy(shown->archive(), *lanes,
                      component == noComponent ? selected : shown->sharing.users(shown->archive(), component));
    };
    const QString who = component != noComponent          ? tr("Users of the chosen block")
                        : selection().pipelines().empty() ? QString()
                                                          : tr("Selected pipelines");
    m_lighting.start(m_document.archive().size(), work,
                     [this, who, lanes = m_lanes](std::vector<std::vector<std::uint64_t>> uses) {
                         if (lanes == m_lanes)
                             m_chart->setLit(std::move(uses), who);
                     });
}

void SharingPage::listComponents()
{
    if (!m_lanes)
        return;
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto figure = [snapshot](ComponentIndex it, int column) -> std::uint64_t {
        const Sharing& sharing = snapshot->sharing;
        return column == 0   ? snapshot->ranksByTitle()[it]
               : column == 1 ? sharing.sizeOf(it)
               : column == 2 ? sharing.userCount(it)
                             : sharing.savedBytes(it);
    };
    const auto cells = [snapshot, figure](ComponentIndex it, int column) {
        return column == 0   ? Cell::component(*snapshot, it)
               : column == 2 ? Cell::count(figure(it, column))
                             : Cell::bytes(figure(it, column));
    };
    const int scope = m_scope->currentIndex();
    const auto list = [snapshot, lanes = m_lanes, scope, current = selection().current()] {
        if (scope >= firstLane)
            return (*lanes)[static_cast<std::size_t>(scope - firstLane)].components;
        std::vector<ComponentIndex> some;
        if (scope == ofArchive)
            some.assign(snapshot->sharing.components().begin(), snapshot->sharing.components().end());
        else if (current != noPipeline)
            some = snapshot->archive()[current].usedComponents();
        std::ranges::stable_sort(some, std::greater(), std::bind_front(&Sharing::savedBytes, &snapshot->sharing));
        return some;
    };
    m_components->table().listItems(scope == ofSelection ? 0 : snapshot->sharing.components().size(), list, cells,
                                    figure);
    m_components->showItem(selection().component());
}

/// Without a component, every pipeline is listed, from the one whose removal would save most.
void SharingPage::listUsers()
{
    const SnapshotPtr snapshot = m_document.snapshot();
    const ComponentIndex component = selection().component();
    const std::size_t count =
        component == noComponent ? snapshot->archive().size() : snapshot->sharing.userCount(component);
    m_usersTitle->setText(
        (component == noComponent ? tr("All %1") : tr("Used by %1")).arg(qs(counted(count, "pipeline"))));
    const auto figure = [snapshot](PipelineIndex it, int column) -> std::uint64_t {
        return column == 0 ? snapshot->ranksByName()[it] : snapshot->sharing.bytes(snapshot->archive(), it).exclusive;
    };
    const auto cells = [snapshot, figure](PipelineIndex it, int column) {
        return column == 0 ? Cell::pipeline(*snapshot, it) : Cell::bytes(figure(it, column));
    };
    const auto list = [snapshot, component] {
        return component == noComponent ? orderByOwnBytes(snapshot->archive(), snapshot->sharing)
                                        : snapshot->sharing.users(snapshot->archive(), component);
    };
    m_users->table().listItems(count, list, cells, figure);
}

} // namespace psokiln::ui
