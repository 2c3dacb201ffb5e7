#include "operations/check.h"

#include "base/wording.h"
#include "report/findings.h"

namespace psokiln::operations {
namespace {

Table limitsTable(std::vector<LimitOutcome> outcomes)
{
    const auto number = [](double it) {
        return it == std::floor(it) && std::abs(it) < 1e18 ? Json(static_cast<std::int64_t>(it)) : Json(it);
    };
    return TableOf("limits", std::move(outcomes))
        .shown("Limit", &LimitOutcome::title)
        .data("what", [](const LimitOutcome& it) { return it.limit.what; })
        .data("where", &LimitOutcome::where)
        .data("value", [=](const LimitOutcome& it) { return number(it.spending->spent); })
        .data("earlier",
              [=](const LimitOutcome& it) { return it.spending->before ? number(*it.spending->before) : Json(); })
        .data("allowed", [=](const LimitOutcome& it) { return number(it.spending->allowed); })
        .data("over", &LimitOutcome::isOver)
        .shown(
            "Now", [](const LimitOutcome& it) { return amountText(it.limit, it.spending->spent); }, Table::Type::figure)
        .shown(
            "Allowed", [](const LimitOutcome& it) { return amountText(it.limit, it.spending->allowed); },
            Table::Type::figure)
        .shown("", [](const LimitOutcome& it) { return it.isOver() ? "over budget" : ""; });
}

} // namespace

Result<Report> check(const Project& project, const CheckOptions& options, Job& job)
{
    std::vector<Budget> budgets = project.recipe().budgets;
    Budget given{options.where, options.against.empty() ? "" : toUtf8(absolutePath(options.against))};
    for (const std::string& limit : options.limits) {
        KILN_TRY(given.limits.emplace_back(), Limit::parse(limit));
    }
    if (given.limits.empty() && (budgets.empty() || !options.where.empty()))
        return fail(Code::invalidRequest, "There is nothing to check. Give --limit WHAT=N{}.",
                    options.where.empty() ? ", or a recipe that has \"budgets\"" : " for --where");
    budgets.push_back(std::move(given));
    KILN_TRY(std::vector<LimitOutcome> outcomes, checkBudgets(project, budgets, options, job));
    if (!options.against.empty() &&
        std::ranges::count(outcomes, fileName(options.against), &LimitOutcome::against) == 0)
        return fail(Code::invalidRequest,
                    "No limit is on growth, so nothing was compared with {}. Add one, as in --limit pipelines=+5%.",
                    fileName(options.against));
    return budgetReport(std::move(outcomes));
}

Result<Report> budgetReport(std::vector<LimitOutcome> outcomes)
{
    std::vector<Finding> findings;
    for (const LimitOutcome& outcome : outcomes) {
        if (!outcome.spending) {
            Error error = outcome.spending.error();
            error.message = outcome.describe();
            return tl::unexpected(std::move(error));
        }
        if (outcome.isOver())
            findings.push_back({.code = Code::overBudget,
                                .message = outcome.describe(),
                                .expected = amountText(outcome.limit, outcome.spending->allowed),
                                .actual = amountText(outcome.limit, outcome.spending->spent),
                                .pipelines = outcome.pipelines});
    }
    Report report("Budgets");
    report.foundSomething = !findings.empty();
    const std::string verdict = summary(outcomes);
    report.add(limitsTable(std::move(outcomes)));
    report.add(findingsTable(std::move(findings)), forPeople | Form::json);
    report.say(verdict);
    return report;
}

std::string summary(std::span<const LimitOutcome> outcomes)
{
    const auto over = static_cast<std::uint64_t>(std::ranges::count_if(outcomes, &LimitOutcome::isOver));
    const auto unmeasured = static_cast<std::uint64_t>(
        std::ranges::count_if(outcomes, [](const LimitOutcome& it) { return !it.spending; }));
    const std::string all = counted(outcomes.size(), "limit");
    return over > 0         ? fmt::format("Over budget on {} of {}.", grouped(over), all)
           : unmeasured > 0 ? fmt::format("{} of {} cannot be measured.", grouped(unmeasured), all)
                            : fmt::format("Within budget, with {} checked.", all);
}

} // namespace psokiln::operations
