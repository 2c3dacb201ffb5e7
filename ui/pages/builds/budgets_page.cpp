#include "ui/pages/builds/budgets_page.h"

#include "operations/check.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace psokiln::ui {
namespace {

std::vector<Cell> cellsOf(const LimitOutcome& outcome)
{
    const QString title = qs(outcome.title());
    if (!outcome.spending)
        return {{title}, {tr("Not measured"), Cell::dim, iconOf(Severity::warning)}, {}, {qs(outcome.limit.amount)}};
    const Spending& it = *outcome.spending;
    const auto amount = [&](double number) {
        return Cell{.text = qs(amountText(outcome.limit, number)),
                    .number = static_cast<std::uint64_t>(std::max(number, 0.0))};
    };
    const Cell allowed = amount(it.allowed);
    return {{title},
            it.isOver ? Cell{tr("Over"), Cell::plain, iconOf(Severity::error)}
                      : Cell{tr("Within"), Cell::plain, iconOf(Status::good)},
            amount(it.spent).withBar(static_cast<std::uint64_t>(std::max({it.allowed, it.spent, 1.0}))),
            allowed};
}

} // namespace

BudgetsPage::BudgetsPage(Document& document)
    : Page(document),
      m_summary(named(tr("Budgets summary"), titleLabel())),
      m_limits(named(tr("Limits"),
                     new TableView({tr("Limit"), tr("State"), tr("Now"), tr("Allowed")}, {0, 15, 13, 11},
                                   tr("Add a limit above. It is kept in the recipe, where \"psokiln-cli check\" and "
                                      "a bake on the command line hold the build to it.")))),
      m_detail(named(tr("Limit detail"), plainLabel())),
      m_remove(withName("removeLimit", new QPushButton(tr("Remove")))),
      m_what(named(tr("What to limit"), new QComboBox)),
      m_amount(named(tr("Amount"), new QLineEdit)),
      m_where(named(tr("Limit for"), new QLineEdit)),
      m_against(named(tr("Earlier archive"), new QLineEdit))
{
    m_limits->wrapText();
    m_limits->setSortingEnabled(false);
    setLayout(column({m_summary, buildForm(), {m_limits, 1}, row({{m_detail, 1}, m_remove})}, spacing::page));
    connect(m_remove, &QPushButton::clicked, this, &BudgetsPage::removeLimit);
    connect(m_limits, &TableView::chosen, this, [this](std::size_t index) {
        showLimit(index);
        std::vector<PipelineIndex> pipelines = mapped(
            m_outcomes[index].pipelines, [this](const std::string& it) { return m_document.archive().find(it); });
        std::erase(pipelines, noPipeline);
        if (!pipelines.empty())
            selection().select(std::move(pipelines));
    });
}

QLayout* BudgetsPage::buildForm()
{
    m_what->setEditable(true);
    m_what->addItems({"pipelines", "bytes", "ps.instructions", "ps.samples", "ps.vgprs", "ps.occupancy",
                      "vs.instructions", "cs.vgprs"});
    m_amount->setPlaceholderText(tr("At most: 400, 2MiB or +5%"));
    m_where->setPlaceholderText(tr("For all, or for a query"));
    m_against->setPlaceholderText(tr("As growth since an archive"));
    auto* browse = named(tr("Choose the earlier archive"), new QToolButton);
    browse->setText("…");
    auto* add = withName("addLimit", new QPushButton(tr("Add limit")));
    connect(browse, &QToolButton::clicked, this, [this] {
        if (const auto path = askForFile(this, tr("An earlier build"), m_document.recipe().folder, openFilter()))
            m_against->setText(qs(m_document.recipe().spellingOf(*path)));
    });
    connect(add, &QPushButton::clicked, this, &BudgetsPage::addLimit);
    connect(m_amount, &QLineEdit::returnPressed, this, &BudgetsPage::addLimit);
    return column({row({{m_what, 1}, {m_amount, 1}}), row({{m_where, 1}, {m_against, 1}, browse, add})});
}

Page::PageReport BudgetsPage::report() const
{
    if (m_outcomes.empty())
        return {};
    return {"budgets", [shown = project(), options = budgetOptionsOf(m_document.workingCopy())](Job& job) {
                return checkBudgets(shown, shown.recipe().budgets, options, job).and_then(operations::budgetReport);
            }};
}

void BudgetsPage::showArchive()
{
    m_outcomes.clear();
    m_limits->table().awaitItems();
    m_summary->setText(tr("Checking…"));
    showLimit(m_current);
    const auto work = [shown = project(), options = budgetOptionsOf(m_document.workingCopy())](Job& job) {
        return checkBudgets(shown, shown.recipe().budgets, options, job).value_or(std::vector<LimitOutcome>());
    };
    m_calculation.start(m_document.recipe().budgets.empty() ? 0 : Calculation::slow, work,
                        std::bind_front(&BudgetsPage::present, this));
}

void BudgetsPage::present(std::vector<LimitOutcome> outcomes)
{
    m_outcomes = std::move(outcomes);
    m_summary->setText(m_outcomes.empty() ? tr("No budget is set") : qs(operations::summary(m_outcomes)));
    m_limits->table().setRows(mapped(m_outcomes, cellsOf));
    const auto over = std::ranges::find_if(m_outcomes, &LimitOutcome::isOver);
    showLimit(over == m_outcomes.end() ? 0 : static_cast<std::size_t>(over - m_outcomes.begin()));
    m_limits->showItem(static_cast<TableModel::Item>(m_current));
}

void BudgetsPage::showLimit(std::size_t index)
{
    m_current = index;
    m_remove->setVisible(index < m_outcomes.size());
    const LimitOutcome* outcome = index < m_outcomes.size() ? &m_outcomes[index] : nullptr;
    m_detail->setText(!outcome ? QString()
                               : qs(outcome->describe()) +
                                     (outcome->spending ? "" : ' ' + qs(outcome->spending.error().nextStep())));
}

void BudgetsPage::addLimit()
{
    const auto limit = Limit::parse((m_what->currentText() + '=' + m_amount->text()).toStdString());
    if (!m_document.check(limit))
        return;
    const Budget budget{
        m_where->text().trimmed().toStdString(), m_against->text().trimmed().remove('"').toStdString(), {*limit}};
    m_document.edit({tr("Add limit"), [budget](RecipeEditor& editor) { return editor.addBudget(budget); }});
}

void BudgetsPage::removeLimit()
{
    m_document.edit({tr("Remove limit"), [position = m_current](RecipeEditor& editor) {
                         editor.removeLimit(position);
                         return Result<>();
                     }});
}

} // namespace psokiln::ui
