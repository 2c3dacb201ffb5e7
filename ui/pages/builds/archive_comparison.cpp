#include "ui/pages/builds/archive_comparison.h"

#include "base/wording.h"
#include "operations/diff.h"
#include "operations/nearest.h"
#include "ui/pages/builds/changes_view.h"
#include "ui/pages/builds/coverage_view.h"
#include "ui/pages/builds/shader_diff.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/shader_table.h"

#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

namespace psokiln::ui {
namespace {

Result<BuildComparisonPtr> compareBuilds(SnapshotPtr own, SnapshotPtr other, bool isOwnLater, Job& job)
{
    if (!isOwnLater)
        std::swap(own, other);
    auto it = std::make_unique<BuildComparison>(BuildComparison{std::move(other), std::move(own), isOwnLater});
    const Archive& earlier = it->earlier->archive();
    const Archive& later = it->later->archive();
    KILN_TRY(it->diff, diffArchives(earlier, later, Comparison::effect, job));
    it->groups = groupChanges(earlier, later, it->diff);
    KILN_TRY(it->coverage, coverageOf(earlier, later, job));
    it->misses = it->coverage.misses();
    sortByColumn(later, headingColumn(later), false, it->misses);
    it->placesOfMisses.resize(later.size());
    for (std::uint32_t place = 0; const PipelineIndex each : it->misses)
        it->placesOfMisses[each] = place++;
    return shareLarge(std::move(it), earlier.size() + later.size());
}

} // namespace

ArchiveComparison::ArchiveComparison(Document& document, const Actions& actions)
    : Page(document),
      m_actions(actions),
      m_sides(named(tr("Compared builds"), plainLabel())),
      m_summary(named(tr("Builds summary"), headingLabel())),
      m_tabs(named(tr("Open tabs"), new TableView({tr("Open in another tab")}, {0}, tr("No other archive is open.")))),
      m_stack(new QStackedWidget),
      m_parts(new QStackedWidget),
      m_changes(new ChangesView(document)),
      m_shaders(named(tr("Changed shaders"), new TableView({tr("Changed shader"), tr("Size"), tr("Pipelines")},
                                                           {0, 12, 10}, tr("No shader was replaced.")))),
      m_code(named(tr("Replaced code"), new ShaderDiff)),
      m_sizes(named(tr("Size changes"),
                    new TableView({tr("Kind"), tr("Earlier"), tr("Later"), tr("To download")}, {0, 13, 13, 18}))),
      m_costs(named(tr("Changed costs"), new ShaderTable(tr("No shader was replaced.")))),
      m_coverage(new CoverageView(document))
{
    auto* browse = withName("chooseArchive", new QPushButton(icon("open"), tr("Choose a file…")));
    auto* swap = withName("swapBuilds", new QPushButton(tr("Swap")));
    auto* another = withName("compareWithAnother", new QPushButton(tr("Choose another…")));
    QLabel* costStatus = named(tr("Changed costs status"), plainLabel());
    connect(m_costs, &ShaderTable::statusChanged, costStatus, &QLabel::setText);
    connect(m_costs, &ShaderTable::stageChosen, this, [this](const StageUse& use) {
        if (m_comparison && m_comparison->later == m_document.snapshot())
            selection().selectPipeline(use.pipeline);
    });
    for (QWidget* part : std::initializer_list<QWidget*>{
             m_changes, splitter(Qt::Vertical, {{m_sizes, 35}, {m_shaders, 25}, {m_code, 40}}),
             widgetWith(column({{m_costs, 1}, costStatus})), m_coverage})
        m_parts->addWidget(part);
    m_stack->addWidget(
        widgetWith(column({titleLabel(tr("Compare with another build")),
                           dimLabel(tr("See what changed, how large the patch is, and which pipelines the "
                                       "earlier one lacks. Either can also be a recording of a play session.")),
                           row({browse, {}}),
                           {m_tabs, 1}})));
    m_stack->addWidget(widgetWith(column({row({{m_sides, 1}, swap, another}), m_summary, {m_parts, 1}})));
    m_tabs->setSortingEnabled(false);
    m_shaders->wrapText();
    setLayout(column({m_stack}, spacing::page));

    connect(browse, &QPushButton::clicked, this, &ArchiveComparison::chooseFile);
    connect(another, &QPushButton::clicked, this, &ArchiveComparison::chooseOther);
    connect(swap, &QPushButton::clicked, this, [this] {
        m_isOwnLater = !m_isOwnLater;
        showArchive();
    });
    connect(m_tabs, &TableView::chosen, this, [this](int place) {
        if (const Document* other = m_offered[place])
            compareWith(other->title(), {}, other->snapshot());
    });
    connect(m_shaders, &TableView::chosen, this, &ArchiveComparison::showReplacedShader);
}

void ArchiveComparison::showEvent(QShowEvent* event)
{
    Page::showEvent(event);
    listOpenTabs();
}

void ArchiveComparison::listOpenTabs()
{
    m_offered.clear();
    std::vector<std::vector<Cell>> rows;
    for (Document* each : m_actions.openDocuments()) {
        if (each != &m_document && each->archive().holdsPipelines()) {
            m_offered.append(each);
            rows.push_back({{each->title() + ", " + qs(counted(each->archive().size(), "pipeline")), Cell::link}});
        }
    }
    m_tabs->table().setRows(std::move(rows));
}

void ArchiveComparison::chooseOther()
{
    listOpenTabs();
    if (m_offered.isEmpty())
        chooseFile();
    else
        m_stack->setCurrentIndex(0);
}

void ArchiveComparison::chooseFile()
{
    if (const auto path = askForFile(this, tr("Another build, or a recording"),
                                     m_document.paths().front().parent_path(), openFilter()))
        compareWith(qs(fileName(*path)), *path, {});
}

void ArchiveComparison::compareWith(const QString& title, const Path& path, SnapshotPtr opened)
{
    m_otherTitle = title;
    m_otherPath = path;
    m_other = std::move(opened);
    m_isOwnLater = true;
    m_comparison.reset();
    m_parts->hide();
    m_stack->setCurrentIndex(1);
    showArchive();
}

void ArchiveComparison::showPart(Part part)
{
    m_parts->setCurrentIndex(static_cast<int>(part));
    std::pair names(m_otherTitle, tr("%1 (this tab)").arg(m_document.title()));
    if (!m_isOwnLater)
        std::swap(names.first, names.second);
    const bool isOfMisses = part == Part::cacheMisses;
    m_sides->setText(
        (isOfMisses ? tr("Shipped: %1\nNeeded by: %2") : tr("Earlier: %1\nLater: %2")).arg(names.first, names.second));
    if (m_comparison && m_parts->isEnabled())
        m_summary->setText(qs(isOfMisses              ? operations::summary(m_comparison->coverage)
                              : part == Part::changes ? operations::summary(m_comparison->diff, m_comparison->groups)
                                                      : operations::summary(m_comparison->diff)));
}

Page::PageReport ArchiveComparison::report() const
{
    if (!m_comparison)
        return {};
    const Project& earlier = m_comparison->earlier->project;
    const Project& later = m_comparison->later->project;
    if (static_cast<Part>(m_parts->currentIndex()) == Part::cacheMisses)
        return {"misses", std::bind_front(operations::nearest, later, earlier, operations::NearestOptions())};
    return {"changes", std::bind_front(operations::diff, earlier, later, operations::DiffOptions())};
}

void ArchiveComparison::showArchive()
{
    if (m_otherTitle.isEmpty())
        return;
    m_parts->setEnabled(false);
    showPart(static_cast<Part>(m_parts->currentIndex()));
    m_summary->setText(tr("Comparing…"));
    const auto work = [own = m_document.snapshot(), other = m_other, path = m_otherPath,
                       isOwnLater = m_isOwnLater](Job& job) {
        return (other ? other : openSnapshot(path, job)).and_then([&](const SnapshotPtr& opened) {
            return compareBuilds(own, opened, isOwnLater, job);
        });
    };
    m_calculation.start(Calculation::slow, work, [this](const Result<BuildComparisonPtr>& comparison) {
        if (comparison)
            present(*comparison);
        else
            m_summary->setText(qs(comparison.error().message) + ' ' + qs(comparison.error().nextStep()));
    });
}

void ArchiveComparison::present(const BuildComparisonPtr& comparison)
{
    m_comparison = comparison;
    m_other = comparison->isOwnLater ? comparison->earlier : comparison->later;
    m_changes->present(comparison);
    m_coverage->present(comparison);
    listSizes();
    m_costs->showShaders({comparison->later, comparison->earlier->project.sharedArchive(),
                          commonTargetOf(comparison->earlier->archive(), comparison->later->archive()), [comparison] {
                              return mapped(comparison->diff.shaders, &ArchiveDiff::ShaderChange::example);
                          }});
    m_parts->setEnabled(true);
    m_parts->show();
    showPart(static_cast<Part>(m_parts->currentIndex()));
}

void ArchiveComparison::listSizes()
{
    const ArchiveDiff& diff = m_comparison->diff;
    m_shaders->table().setItems(countUpTo(diff.shaders.size()), [it = m_comparison](std::size_t index, int column) {
        const ArchiveDiff::ShaderChange& change = it->diff.shaders[index];
        return column == 0   ? Cell::component(*it->later, change.to)
               : column == 1 ? Cell::bytes(it->later->sharing.sizeOf(change.to))
                             : Cell::count(change.users.size());
    });
    m_shaders->showItem(0);
    showReplacedShader(0);
    m_sizes->table().setRows(mapped(diff.kindsInUse(), [&](ComponentKind kind) -> std::vector<Cell> {
        const auto [before, after, fresh] = diff.byKind[kind];
        return {
            {qs(label(kind))}, Cell::bytes(before), Cell::bytes(after), Cell::bytes(fresh).withBar(diff.total.fresh)};
    }));
}

void ArchiveComparison::showReplacedShader(std::size_t index)
{
    const ArchiveDiff& diff = m_comparison->diff;
    const ArchiveDiff::Change* user =
        index < diff.shaders.size() ? findIn(diff.changed, diff.shaders[index].users.front(), &ArchiveDiff::Change::to)
                                    : nullptr;
    m_code->compare(m_comparison, user ? DiffGroup::Pair{user->from, user->to} : DiffGroup::Pair());
}

} // namespace psokiln::ui
