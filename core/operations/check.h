#pragma once

#include "bake/budget_check.h"
#include "report/report.h"

namespace psokiln::operations {

struct CheckOptions : BudgetOptions {
    std::string where;               ///< For `limits`.
    std::vector<std::string> limits; ///< WHAT=N. With an earlier archive they are on growth.
};

/// Holds the project against these limits, and against its recipe's budgets. Fails if any cannot be measured.
Result<Report> check(const Project& project, const CheckOptions& options, Job& job);

/// Fails if any could not be measured.
Result<Report> budgetReport(std::vector<LimitOutcome> outcomes);
/// "Over budget on 2 of 5 limits."
std::string summary(std::span<const LimitOutcome> outcomes);

} // namespace psokiln::operations
