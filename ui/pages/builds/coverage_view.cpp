#include "ui/pages/builds/coverage_view.h"

#include "recipe/derive.h"
#include "state/state_summary.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QPushButton>

namespace psokiln::ui {
namespace {

Cell verdictCell(Verdict verdict)
{
    constexpr std::array words{"Covered", "A variant covers it", "Needs a compile"};
    constexpr std::array icons{"good", "variant", "warning"};
    return {.text = QObject::tr(words[static_cast<std::size_t>(verdict)]),
            .icon = icon(icons[static_cast<std::size_t>(verdict)])};
}

} // namespace

CoverageView::CoverageView(Document& document)
    : m_document(document),
      m_misses(named(tr("Misses"), new TableView({tr("Missed pipeline"), tr("What it takes")}, {0, 22},
                                                 tr("Every pipeline is covered.")))),
      m_nearest(named(tr("Nearest"), new TableView({tr("Closest shipped pipeline"), tr("What differs")}, {0, 0},
                                                   tr("Select a missed pipeline to see the closest ones.")))),
      m_causes(named(tr("Causes of misses"),
                     new TableView({tr("Cause (a miss can have several)"), tr("Misses")}, {0, 15}, tr("No misses.")))),
      m_addVariant(withName("addVariant", new QPushButton(tr("Add this variant")))),
      m_addAll(withName("addAll", new QPushButton(tr("Add all that variants can cover"))))
{
    for (TableView* table : {m_misses, m_nearest, m_causes})
        table->wrapText();
    setLayout(column({{splitter(Qt::Vertical, {{m_causes, 30}, {m_misses, 38}, {m_nearest, 32}}), 1},
                      row({m_addVariant, m_addAll, {}})}));
    connect(m_causes, &TableView::chosen, this, &CoverageView::listMisses);
    connect(m_misses, &TableView::chosen, this, [this](PipelineIndex wanted) {
        showMiss(wanted);
        if (m_comparison->isOwnLater)
            m_document.selection().selectPipeline(wanted);
    });
    connect(m_nearest, &TableView::chosen, this, [this](std::size_t index) {
        if (!m_comparison->isOwnLater)
            m_document.selection().selectPipeline(m_neighbours[index].pipeline);
    });
    connect(m_addVariant, &QPushButton::clicked, this,
            [this] { addVariants(std::span(m_comparison->coverage.closest).subspan(m_miss, 1)); });
    connect(m_addAll, &QPushButton::clicked, this, [this] { addVariants(m_comparison->coverage.closest); });
}

void CoverageView::present(const BuildComparisonPtr& comparison)
{
    m_comparison = comparison;
    const Coverage& coverage = comparison->coverage;
    m_causes->table().setItems(
        countUpTo(coverage.causes.empty() ? 0 : coverage.causes.size() + 1),
        [comparison, &coverage](std::size_t index, int column) -> Cell {
            if (index == 0)
                return column == 0 ? Cell{tr("Any cause")}
                                   : Cell::count(comparison->misses.size()).withBar(comparison->misses.size());
            const Coverage::Cause& cause = coverage.causes[index - 1];
            const Cell verdict = verdictCell(cause.needsCompile ? Verdict::needsCompile : Verdict::derivable);
            if (column == 1)
                return Cell::count(cause.misses).withBar(comparison->misses.size());
            return {.text = qs(titleOfPath(cause.path)),
                    .icon = verdict.icon,
                    .toolTip = qs(cause.path) + '\n' + verdict.text};
        });
    const QString reason =
        comparison->isOwnLater
            ? tr("The variants belong in the shipped archive. Compare from its tab, or swap if this is it.")
            : tr("A variant covers a miss that differs only in blend, rasterizer or depth state.");
    for (QPushButton* button : {m_addVariant, m_addAll})
        button->setToolTip(reason);
    m_addAll->setEnabled(!comparison->isOwnLater && coverage.counts[Verdict::derivable] > 0);
    m_causes->showItem(0);
    listMisses(0);
}

/// Row 0 of the causes stands for all of them.
void CoverageView::listMisses(std::size_t cause)
{
    const BuildComparisonPtr& it = m_comparison;
    std::vector<PipelineIndex> misses = cause == 0 ? it->misses : it->coverage.causes[cause - 1].pipelines;
    const auto ranks = [it](PipelineIndex index, int column) {
        return column == 0 ? it->placesOfMisses[index]
                           : static_cast<std::uint32_t>(it->coverage.closest[index].verdict);
    };
    sortByRank(misses, [&](PipelineIndex index) { return ranks(index, 0); });
    const PipelineIndex first = misses.empty() ? noPipeline : misses.front();
    const auto cells = [it](PipelineIndex index, int column) {
        return column == 0 ? Cell::pipeline(*it->later, index) : verdictCell(it->coverage.closest[index].verdict);
    };
    m_misses->table().setItems(std::move(misses), cells, ranks);
    m_misses->showItem(first);
    showMiss(first);
}

void CoverageView::showMiss(PipelineIndex wanted)
{
    constexpr std::size_t mostNeighbours = 8;
    m_miss = wanted;
    m_addVariant->setEnabled(!m_comparison->isOwnLater && wanted != noPipeline &&
                             m_comparison->coverage.closest[wanted].verdict == Verdict::derivable);
    const auto work = [it = m_comparison, wanted] {
        return wanted == noPipeline ? std::vector<Neighbour>()
                                    : nearest(it->earlier->archive(), it->later->archive(),
                                              it->later->archive()[wanted], mostNeighbours);
    };
    m_nearest->table().awaitItems();
    m_searching.start(m_comparison->earlier->archive().size(), work,
                      [this](std::vector<Neighbour> found) { listNeighbours(std::move(found)); });
}

void CoverageView::listNeighbours(std::vector<Neighbour> found)
{
    m_neighbours = std::move(found);
    std::vector<std::vector<Cell>> rows;
    for (const Archive& shipped = m_comparison->earlier->archive(); const Neighbour& each : m_neighbours) {
        rows.push_back({Cell::pipeline(*m_comparison->earlier, each.pipeline),
                        Cell{qs(describeChange(shipped, m_comparison->later->archive(), {each.pipeline, m_miss}))}});
        const Cell verdict = verdictCell(each.verdict);
        rows.back()[1].icon = verdict.icon;
        rows.back()[1].toolTip = verdict.text;
    }
    m_nearest->table().setRows(std::move(rows));
}

/// `misses` are in the comparison, which keeps them alive.
void CoverageView::addVariants(std::span<const Neighbour> misses)
{
    const auto names = std::make_shared<std::vector<std::string>>();
    const auto apply = [it = m_comparison, misses, names](RecipeEditor& editor) {
        return addCoveringVariants(editor, it->earlier->archive(), misses).map([&](auto added) {
            *names = std::move(added);
        });
    };
    m_document.edit({.text = tr("Cover misses"), .apply = apply, .selectAfter = [names] { return *names; }});
}

} // namespace psokiln::ui
