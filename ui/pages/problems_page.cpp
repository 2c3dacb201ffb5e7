#include "ui/pages/problems_page.h"

#include "bake/validation.h"
#include "report/text_report.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QLabel>
#include <QPushButton>

namespace psokiln::ui {

ProblemsPage::ProblemsPage(Document& document)
    : Page(document),
      m_summary(named(tr("Problem count"), headingLabel())),
      m_table(named(tr("Problems"), new TableView({tr("Level"), tr("Pipeline"), tr("Problem")}, {12, 24, 0}))),
      m_detail(named(tr("Problem detail"), plainLabel())),
      m_fix(new QPushButton(tr("Fix"))),
      m_fixAll(new QPushButton(tr("Fix all of this kind")))
{
    setLayout(column({m_summary, {m_table, 1}, m_detail, row({m_fix, m_fixAll, {}})}, 8));
    connect(m_table, &TableView::chosen, this, [this](std::size_t index) {
        showProblem(index);
        selection().selectPipeline(m_problems[index].pipeline);
    });
    connect(m_fix, &QPushButton::clicked, this, [this] { fix(false); });
    connect(m_fixAll, &QPushButton::clicked, this, [this] { fix(true); });
}

void ProblemsPage::showArchive()
{
    list({});
    m_summary->setText(tr("Checking…"));
    m_table->setPlaceholder({});
    m_linting.cancelAll();
    const SnapshotPtr snapshot = m_document.snapshot();
    m_linting.run(
        this, [snapshot](Job& job) { return lintArchive(snapshot->archive(), snapshot->project.shaders(), job); },
        [this, snapshot](Result<std::vector<Problem>> problems) {
            if (snapshot != m_document.snapshot() || !problems)
                return;
            m_summary->setText(qs(text::problemCounts(*problems)));
            m_table->setPlaceholder(tr("Every pipeline passes every rule."));
            list(std::move(*problems));
        });
}

void ProblemsPage::list(std::vector<Problem> problems)
{
    m_table->table().setItems({}, {});
    m_problems = std::move(problems);
    m_table->table().setItems(
        firstItems(m_problems.size()), [this, snapshot = m_document.snapshot()](std::size_t index, int column) -> Cell {
            const Problem& problem = m_problems[index];
            if (column == 0)
                return {
                    .text = wordFor(problem.severity), .icon = iconOf(problem.severity), .toolTip = qs(problem.code)};
            return column == 1 ? Cell::pipeline(snapshot->archive()[problem.pipeline]) : Cell{qs(problem.message)};
        });
    m_table->showItem(0);
    showProblem(0);
}

void ProblemsPage::showProblem(std::size_t index)
{
    m_current = index;
    const Problem* problem = index < m_problems.size() ? &m_problems[index] : nullptr;
    for (QPushButton* button : {m_fix, m_fixAll})
        button->setVisible(problem && problem->hasFix());
    m_detail->setText(!problem ? QString()
                               : qs((problem->field ? problem->field->fullLabel() + ". " : "") + problem->message +
                                    '\n' + problem->describeFix())
                                     .trimmed());
}

void ProblemsPage::fix(bool everywhere)
{
    m_document.edit({tr("Fix"), [&](RecipeEditor& editor) -> Result<> {
                         for (const Problem& problem : m_problems) {
                             if (everywhere ? problem.hasFix() && problem.code == m_problems[m_current].code
                                            : &problem == &m_problems[m_current])
                                 KILN_CHECK(applyFix(editor, m_document.archive()[problem.pipeline].name, problem));
                         }
                         return {};
                     }});
}

} // namespace psokiln::ui
