#pragma once

#include "recipe/project.h"

namespace psokiln {

struct BudgetOptions {
    std::optional<std::string> target; ///< Unset: the recipe's, or else the archive's own.
    Path against;                      ///< For the limits on growth of budgets that name no earlier archive.
};

struct LimitOutcome {
    Limit limit;
    std::string where;
    std::string against; ///< The file name of the earlier archive, if one was used.
    Result<Spending> spending;
    std::vector<std::string> pipelines; ///< The names of those of the spending.

    bool isOver() const { return spending && spending->isOver; }
    /// "ps.vgprs for keyword=WET, against last.psoa".
    std::string title() const;
    /// That, with what it comes to, or why it cannot be measured.
    std::string describe() const;
};

/// Holds what a bake of the project would write against each limit. The budgets' paths are relative to its recipe.
Result<std::vector<LimitOutcome>> checkBudgets(const Project& project, std::span<const Budget> budgets,
                                               const BudgetOptions& options, Job& job);

} // namespace psokiln
