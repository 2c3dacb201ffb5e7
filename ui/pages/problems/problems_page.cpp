#include "ui/pages/problems/problems_page.h"

#include "bake/validation.h"
#include "base/wording.h"
#include "report/text_report.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QLabel>
#include <QPushButton>

namespace psokiln::ui {

struct ProblemsPage::Listing {
    Listing() = default;
    explicit Listing(std::vector<SharedProblem> found)
        : problems(std::move(found)), summary(text::problemCounts(problems))
    {
        std::map<std::string_view, std::uint32_t> ranks;
        for (const Problem& problem : problems)
            ranks.try_emplace(problem.message);
        for (std::uint32_t next = 0; auto& [message, rank] : ranks)
            rank = next++;
        for (const Problem& problem : problems)
            ranksByMessage.push_back(ranks.at(problem.message));
    }

    std::vector<SharedProblem> problems;
    std::string summary;
    std::vector<std::uint32_t> ranksByMessage;
};

ProblemsPage::ProblemsPage(Document& document)
    : Page(document),
      m_summary(named(tr("Problem count"), headingLabel())),
      m_table(named(tr("Problems"), new TableView({tr("Level"), tr("Pipelines"), tr("Problem")}, {12, 24, 0}))),
      m_pipelines(named(tr("Affected pipelines"), new TableView({tr("Pipelines with this problem")}, {0}))),
      m_detail(named(tr("Problem detail"), plainLabel())),
      m_fix(withName("fix", new QPushButton(tr("Fix")))),
      m_fixAll(withName("fixAll", new QPushButton(tr("Fix all of this kind"))))
{
    setLayout(
        column({row({{m_summary, 1}, {m_detail, 3}, m_fix, m_fixAll}), {row({{m_table, 3}, {m_pipelines, 1}}), 1}}, 4));
    connect(m_pipelines, &TableView::chosen, &selection(), &Selection::selectPipeline);
    connect(m_table, &TableView::chosen, this, [this](std::size_t index) {
        showProblem(index);
        selection().selectPipeline(m_listing->problems[index].pipeline);
    });
    connect(&m_linting, &Tasks::progressed, this, [this](const QString& step, int percent) {
        if (m_linting.isBusy() && areMany(m_document.archive().size()))
            m_summary->setText(tr("%1… %2 %").arg(step).arg(percent));
    });
    connect(m_fix, &QPushButton::clicked, this, [this] { fix(Reach::current); });
    connect(m_fixAll, &QPushButton::clicked, this, [this] { fix(Reach::sameRule); });
}

void ProblemsPage::showArchive()
{
    list(std::make_shared<Listing>());
    m_summary->setText(tr("Checking…"));
    m_table->setPlaceholder({});
    m_linting.cancelAll();
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto work = [snapshot](Job& job) {
        return lintArchive(snapshot->archive(), snapshot->project.shaders(), job)
            .map([](std::vector<SharedProblem> found) { return std::make_shared<const Listing>(std::move(found)); });
    };
    m_linting.run(this, work, [this, snapshot](const Result<std::shared_ptr<const Listing>>& listing) {
        if (snapshot != m_document.snapshot() || !listing)
            return;
        m_summary->setText(qs((*listing)->summary));
        m_table->setPlaceholder(tr("Every pipeline passes every rule."));
        list(*listing);
    });
}

void ProblemsPage::list(const std::shared_ptr<const Listing>& listing)
{
    m_listing = listing;
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto cells = [listing, snapshot](std::size_t index, int column) -> Cell {
        const SharedProblem& problem = listing->problems[index];
        if (column == 1 && problem.pipelines.size() > 1)
            return {qs(counted(problem.pipelines.size(), "pipeline"))};
        if (column == 0)
            return {.text = wordFor(problem.severity), .icon = iconOf(problem.severity), .toolTip = qs(problem.code)};
        return column == 1 ? Cell::pipeline(snapshot->archive(), snapshot->archive()[problem.pipeline])
                           : Cell{qs(problem.message)};
    };
    const auto ranks = [listing, snapshot](std::size_t index, int column) {
        const Problem& problem = listing->problems[index];
        if (column == 0)
            return static_cast<std::uint32_t>(Severity::error) - static_cast<std::uint32_t>(problem.severity);
        return column == 1 ? snapshot->ranksByName()[problem.pipeline] : listing->ranksByMessage[index];
    };
    m_table->table().setItems(countUpTo(listing->problems.size()), cells, ranks);
    m_table->showItem(0);
    showProblem(0);
}

void ProblemsPage::showProblem(std::size_t index)
{
    m_current = index;
    const SharedProblem* problem = index < m_listing->problems.size() ? &m_listing->problems[index] : nullptr;
    for (QPushButton* button : {m_fix, m_fixAll})
        button->setVisible(problem && problem->hasFix());
    const bool isShared = problem && problem->pipelines.size() > 1;
    m_fix->setText(isShared ? tr("Fix %1").arg(qs(counted(problem->pipelines.size(), "pipeline"))) : tr("Fix"));
    m_pipelines->setVisible(isShared);
    m_pipelines->table().setItems(isShared ? problem->pipelines : std::vector<PipelineIndex>(),
                                  [snapshot = m_document.snapshot()](PipelineIndex each, int) {
                                      return Cell::pipeline(snapshot->archive(), snapshot->archive()[each]);
                                  });
    m_detail->setText(!problem ? QString()
                               : qs((problem->field ? problem->field->fullLabel() + ". " : "") + problem->message +
                                    '\n' + problem->describeFix())
                                     .trimmed());
}

void ProblemsPage::fix(Reach reach)
{
    const auto apply = [reach, listing = m_listing, current = m_current,
                        shown = m_document.snapshot()](RecipeEditor& editor) -> Result<> {
        const Problem& chosen = listing->problems[current];
        for (const SharedProblem& problem : listing->problems) {
            if (reach == Reach::sameRule ? !problem.hasFix() || problem.code != chosen.code : &problem != &chosen)
                continue;
            for (const PipelineIndex each : problem.pipelines)
                KILN_CHECK(applyFix(editor, shown->archive()[each].name, problem));
        }
        return {};
    };
    m_document.edit({tr("Fix"), apply});
}

} // namespace psokiln::ui
