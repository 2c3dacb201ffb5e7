#include "bake/budget_check.h"

#include "bake/retarget.h"
#include "pso/text.h"

namespace psokiln {
namespace {

/// Opens each archive and compiles it for the target once, and only if a limit needs that.
class BudgetInputs {
public:
    BudgetInputs(const Project& project, std::string target, Job& job) : m_target(std::move(target)), m_job(job)
    {
        m_opened.emplace(Path(), project.sharedArchive());
    }

    /// The project's own has an empty path.
    Result<const Archive*> archiveFor(const Limit& limit, const std::string& where, const Path& path)
    {
        KILN_TRY(const auto opened, remembered(m_opened, path, [&] {
                     return Project::open(std::array{path}, Access::copy, m_job).map(&Project::sharedArchive);
                 }));
        const bool needsTarget =
            !pso::equalIgnoringCase(limit.what, "pipelines") || where.find_first_of("=<>") != std::string::npos;
        if (opened->target == m_target || !needsTarget)
            return opened.get();
        return remembered(m_compiled, path, [&] { return compiled(*opened); }).map(&Shared::get);
    }

private:
    using Shared = std::shared_ptr<const Archive>;

    Result<Shared> compiled(Archive archive) const
    {
        KILN_TRY(const TargetReport report, retarget(archive, {m_target}, m_job));
        if (!report.failures.empty())
            return fail(Code::cannotConvert, "{} cannot be compiled for {}. {}", report.failures[0].pipeline, m_target,
                        report.failures[0].reason);
        return std::make_shared<Archive>(std::move(archive));
    }

    std::string m_target;
    Job& m_job;
    std::map<Path, Result<Shared>> m_opened;
    std::map<Path, Result<Shared>> m_compiled;
};

Result<Spending> measure(LimitOutcome& outcome, const Path& against, BudgetInputs& inputs)
{
    KILN_TRY(const Archive* archive, inputs.archiveFor(outcome.limit, outcome.where, {}));
    KILN_TRY(const Archive* earlier,
             against.empty() ? nullptr : inputs.archiveFor(outcome.limit, outcome.where, against));
    KILN_TRY(Spending spending, measureLimit(outcome.limit, outcome.where, *archive, earlier));
    outcome.pipelines = archive->namesOf(spending.pipelines);
    return spending;
}

} // namespace

std::string LimitOutcome::title() const
{
    return limit.what + (where.empty() ? "" : " for " + where) + (against.empty() ? "" : " against " + against);
}

std::string LimitOutcome::describe() const
{
    return spending ? fmt::format("{}: {}", title(), spending->message)
                    : fmt::format("The limit on {} cannot be measured. {}", title(), spending.error().message);
}

Result<std::vector<LimitOutcome>> checkBudgets(const Project& project, std::span<const Budget> budgets,
                                               const BudgetOptions& options, Job& job)
{
    const Recipe& recipe = project.recipe();
    BudgetInputs inputs(project,
                        options.target.value_or(recipe.target.empty() ? project.archive().target : recipe.target), job);
    std::vector<LimitOutcome> outcomes;
    for (const Budget& budget : budgets) {
        for (const Limit& limit : budget.limits) {
            const Path against = !budget.against.empty() ? recipe.pathOf(budget.against)
                                 : limit.parsedAmount().value_or(Limit::Amount()).isGrowth ? options.against
                                                                                           : Path();
            LimitOutcome& outcome = outcomes.emplace_back(LimitOutcome{limit, budget.where, fileName(against)});
            outcome.spending = measure(outcome, against, inputs);
            if (job.isCancelled())
                return Job::cancellation();
        }
    }
    return outcomes;
}

} // namespace psokiln
