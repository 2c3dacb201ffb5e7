#include "ui/pages/compare/builds_page.h"

#include "base/wording.h"
#include "operations/diff.h"
#include "operations/nearest.h"
#include "ui/pages/compare/changes_view.h"
#include "ui/pages/compare/coverage_view.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"

#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

namespace psokiln::ui {

BuildsPage::BuildsPage(Document& document)
    : Page(document),
      m_title(named(tr("Compared builds"), headingLabel(tr("Compare with another archive")))),
      m_summary(named(tr("Builds summary"),
                      plainLabel(tr("Choose an earlier build to see what changed and what a patch costs, or a capture "
                                    "to see which of its pipelines this archive misses, and why.")))),
      m_swap(withName("swapBuilds", new QPushButton(tr("Swap")))),
      m_parts(new QStackedWidget),
      m_changes(new ChangesView(document)),
      m_shaders(named(tr("Changed shaders"), new TableView({tr("Changed shader"), tr("Size"), tr("Users")}, {0, 12, 0},
                                                           tr("No shader was replaced.")))),
      m_sizes(named(tr("Size changes"),
                    new TableView({tr("Kind"), tr("Before"), tr("After"), tr("New bytes")}, {0, 13, 13, 18}))),
      m_coverage(new CoverageView(document))
{
    auto* choose = withName("chooseArchive", new QPushButton(icon("open"), tr("Choose…")));
    for (QWidget* part : std::initializer_list<QWidget*>{
             m_changes, splitter(Qt::Vertical, {{m_sizes, 50}, {m_shaders, 50}}), m_coverage})
        m_parts->addWidget(part);
    m_parts->hide();
    m_swap->hide();
    m_shaders->wrapText();
    m_summary->setAlignment(Qt::AlignTop);
    setLayout(column({row({{m_title, 1}, m_swap, choose}), m_summary, {m_parts, 1000}, {}}, 8));

    connect(choose, &QPushButton::clicked, this, &BuildsPage::chooseOther);
    connect(m_swap, &QPushButton::clicked, this, [this] {
        m_isOwnLater = !m_isOwnLater;
        showArchive();
    });
    connect(m_shaders, &TableView::chosen, this, [this](std::size_t index) {
        const ArchiveDiff::ShaderChange& change = m_comparison->diff.shaders[index];
        selection().selectComponent(m_comparison->isOwnLater ? change.to : change.from);
    });
}

void BuildsPage::chooseOther()
{
    if (const auto path = askForFile(this, tr("An earlier build, or a capture"),
                                     m_document.paths().front().parent_path(), openFilter())) {
        m_otherPath = *path;
        m_isOwnLater = true;
        m_comparison.reset();
        showArchive();
    }
}

void BuildsPage::showPart(Part part)
{
    m_parts->setCurrentIndex(static_cast<int>(part));
    if (!m_comparison || !m_parts->isEnabled())
        return;
    std::pair names(qs(fileName(m_comparison->path)), m_document.title());
    if (!m_comparison->isOwnLater)
        std::swap(names.first, names.second);
    const bool isOfMisses = part == Part::cacheMisses;
    m_title->setText(
        (isOfMisses ? tr("What %1 needs and %2 lacks") : tr("From %1 to %2")).arg(names.first, names.second));
    m_summary->setText(qs(isOfMisses              ? operations::summary(m_comparison->coverage)
                          : part == Part::changes ? operations::summary(m_comparison->diff, m_comparison->groups)
                                                  : operations::summary(m_comparison->diff)));
}

Page::PageReport BuildsPage::report() const
{
    if (!m_comparison)
        return {};
    const Project& earlier = m_comparison->isOwnLater ? m_comparison->other : project();
    const Project& later = m_comparison->isOwnLater ? project() : m_comparison->other;
    if (static_cast<Part>(m_parts->currentIndex()) == Part::cacheMisses)
        return {"misses", std::bind_front(operations::nearest, earlier, later, operations::NearestOptions())};
    return {"changes", std::bind_front(operations::diff, earlier, later, operations::DiffOptions())};
}

void BuildsPage::showArchive()
{
    if (m_otherPath.empty())
        return;
    m_parts->setEnabled(false);
    m_summary->setText(tr("Comparing…"));
    const auto work = [own = m_document.snapshot(), path = m_otherPath, isOwnLater = m_isOwnLater,
                       before = m_comparison](Job& job) -> Result<BuildComparisonPtr> {
        KILN_TRY(Project other, before ? before->other : Project::open(std::array{path}, Access::copy, job));
        auto it = std::make_unique<BuildComparison>(BuildComparison{own, path, std::move(other), isOwnLater});
        KILN_TRY(it->diff, diffArchives(it->earlier(), it->later(), Comparison::effect, job));
        it->groups = groupChanges(it->earlier(), it->later(), it->diff);
        KILN_TRY(it->coverage, coverageOf(it->later(), it->earlier(), job));
        it->misses = it->coverage.misses();
        sortByColumn(it->earlier(), headingColumn(it->earlier()), false, it->misses);
        it->placesOfMisses.resize(it->earlier().size());
        for (std::uint32_t place = 0; const PipelineIndex each : it->misses)
            it->placesOfMisses[each] = place++;
        const std::size_t pipelines = it->other.archive().size();
        return shareLarge(std::move(it), pipelines);
    };
    m_calculation.start(Calculation::slow, work, [this](const Result<BuildComparisonPtr>& comparison) {
        if (comparison)
            present(*comparison);
        else
            m_summary->setText(qs(comparison.error().message) + ' ' + qs(comparison.error().nextStep()));
    });
}

void BuildsPage::present(const BuildComparisonPtr& comparison)
{
    m_comparison = comparison;
    m_changes->present(comparison);
    m_coverage->present(comparison);
    listSizes();
    m_parts->setEnabled(true);
    m_parts->show();
    m_swap->show();
    showPart(static_cast<Part>(m_parts->currentIndex()));
}

void BuildsPage::listSizes()
{
    const ArchiveDiff& diff = m_comparison->diff;
    const auto cells = [it = m_comparison](std::size_t index, int column) -> Cell {
        const ArchiveDiff::ShaderChange& change = it->diff.shaders[index];
        return column == 0   ? Cell::component(it->later(), change.to)
               : column == 1 ? Cell::bytes(it->later().components[change.to].size)
                             : Cell{qs(listed(it->later().namesOf(change.users), 2))};
    };
    m_shaders->table().setItems(countUpTo(diff.shaders.size()), cells);
    m_sizes->table().setRows(mapped(diff.kindsInUse(), [&](ComponentKind kind) -> std::vector<Cell> {
        const auto [before, after, fresh] = diff.byKind[kind];
        return {
            {qs(label(kind))}, Cell::bytes(before), Cell::bytes(after), Cell::bytes(fresh).withBar(diff.total.fresh)};
    }));
}

} // namespace psokiln::ui
