#include "bake/matrix_plan.h"

#include "bake/bake.h"

namespace psokiln {

Result<MatrixPlan> planMatrix(const Project& project, const MatrixEntry& matrix)
{
    const auto bakedSize = [](const Project& of) {
        Job job;
        return planBake(of.archive(), {.compress = false, .skipDamaged = true, .format = &usualFormatOf(of.archive())},
                        job)
            .map([](const BakePlan& plan) { return plan.encoded.size(); });
    };
    Recipe recipe = project.recipe();
    recipe.matrices.push_back(matrix);
    KILN_TRY(MatrixExpander expander, MatrixExpander::of(recipe, project.combinations(), project.archive()));
    KILN_TRY(MatrixExpansion expansion, expander.expand(recipe.matrices.size() - 1));
    KILN_TRY(const Project extended, project.withRecipe(std::move(recipe)));
    const std::uint64_t before = bakedSize(project).value_or(0);
    const std::uint64_t after = bakedSize(extended).value_or(0);
    MatrixPlan plan{std::move(expansion), after - std::min(before, after), extended};
    for (const VariantEntry& variant : plan.expansion.variants) {
        if (variant.base == plan.expansion.variants.front().base)
            plan.ofFirstBase.push_back(extended.archive().find(variant.name));
    }
    return plan;
}

} // namespace psokiln
