#include "bake/validation.h"

#include "bake/read_back.h"
#include "base/wording.h"
#include "compare/staleness.h"

namespace psokiln {
Result<std::vector<Finding>> newErrors(const Project& project, Job& job)
{
    const Archive& archive = project.archive();
    const Archive& imported = project.imported();
    std::unordered_map<PipelineId, std::string_view> originalOfCopy;
    for (const NameEntry& entry : project.recipe().copies)
        originalOfCopy.emplace(firstIdOf(entry.name), entry.stored);
    // The imported pipeline that it is, or is a copy or a variant of.
    const auto originOf = [&](PipelineIndex index) {
        PipelineIndex origin = noPipeline;
        for (; index != noPipeline && origin == noPipeline; index = archive[index].base) {
            const auto copy = originalOfCopy.find(archive[index].id());
            origin = copy == originalOfCopy.end() ? imported.find(archive[index].id()) : imported.find(copy->second);
            if (origin == noPipeline) // An earlier bake over the import has put its new name there.
                origin = imported.find(archive[index].name);
        }
        return origin;
    };

    const auto addNewErrors = [&](PipelineIndex index, Linter& linter, std::vector<Finding>& errors) {
        if (index < imported.size() && &archive[index] == &imported[index])
            return; // Untouched, and so still shared.
        const PipelineIndex origin = originOf(index);
        if (origin != noPipeline && imported[origin].components == archive[index].components)
            return;
        for (const auto& finding : linter.check(archive, index)) {
            const auto isSame = [&rule = *finding->rule](const auto& other) {
                return other->rule->name == rule.name && other->rule->field == rule.field &&
                       other->severity() == rule.severity;
            };
            if (finding->severity() == Severity::error &&
                (origin == noPipeline || std::ranges::none_of(linter.check(imported, origin), isSame)))
                errors.emplace_back(*finding).pipelines = {archive[index].name};
        }
    };
    std::vector<std::vector<Finding>> byBlock(blockCount(archive.size()));
    KILN_CHECK(forEachBlock(archive.size(), "Checking state", job,
                            [&, linter = Linter(project.shaders())](const Block& block) mutable {
                                for (PipelineIndex i = block.first; i < block.end; ++i)
                                    addNewErrors(i, linter, byBlock[block.number]);
                            }));
    std::vector<Finding> errors;
    for (const auto& lender : project.lenders()) { // No bake has checked what an imported recipe makes.
        if (project.recipe().isImport(lender->recipeFile().path)) {
            KILN_TRY(byBlock.emplace_back(), newErrors(*lender, job));
        }
    }
    for (std::vector<Finding>& found : byBlock)
        std::ranges::move(found, std::back_inserter(errors));
    return errors;
}

Result<BakePlan> planBake(const Project& project, BakeOptions options, Job& job)
{
    return planBake(project, project.archive(), std::move(options), job);
}

Result<BakePlan> planBake(const Project& project, const Archive& part, BakeOptions options, Job& job)
{
    constexpr std::size_t mostShown = 5;
    if (!project.errors().empty())
        return inContext<BakePlan>(tl::unexpected(project.errors().front()), "Nothing was baked");
    const std::vector<std::string> conflicts = conflictsIn(part);
    KILN_CHECK(requireSettled(conflicts, project.recipe().preference));

    job.files().add(project.inputs());
    KILN_TRY(auto errors, newErrors(project, job));
    std::erase_if(errors, [&](const Finding& it) { return part.find(it.pipelines.front()) == noPipeline; });
    if (errors.empty()) {
        if (!options.target.name && !project.recipe().target.empty())
            options.target.name = project.recipe().target;
        options.target.checksEdits = true;
        KILN_TRY(BakePlan plan, planBake(part, options, job));
        plan.shadersCompiled = project.takeShadersCompiled();
        if (!conflicts.empty())
            plan.encoded.losses.push_back(
                fmt::format("The files disagree about {}. Only one file's version is kept.", listed(conflicts)));
        return plan;
    }

    Error refusal{Code::invalidState,
                  fmt::format("Nothing was baked, because of {}.", counted(errors.size(), "new error"))};
    for (const Finding& error : errors) {
        const std::string& name = error.pipelines.front();
        if (&error < errors.data() + std::min(mostShown, errors.size()))
            refusal.message += fmt::format("\n{}, {}: {}", name, error.rule->field->path, error.message);
        if (refusal.affected.empty() || refusal.affected.back() != name)
            refusal.affected.push_back(name);
    }
    return tl::unexpected(std::move(refusal));
}

bool isBakedInto(const Project& project, const Archive& existing, Job& job)
{
    const Archive& archive = project.archive();
    const std::string& target = project.recipe().target.empty() ? archive.target : project.recipe().target;
    if (target != archive.target) // Planning would compile every pipeline.
        return existing.target == target && existing.size() == archive.size() &&
               checkFreshness(existing, archive).empty();
    const auto plan = planBake(archive, {.compress = false, .format = &usualFormatOf(existing)}, job);
    return plan && holdsPlan(existing, *plan, job);
}

std::vector<Finding> checkFreshness(const Archive& baked, const Project& project, Job& job)
{
    std::vector<Finding> findings = checkFreshness(baked, project.archive());
    return findings.empty() || !isBakedInto(project, baked, job) ? findings : std::vector<Finding>();
}

Result<> applyFix(RecipeEditor& editor, const std::string& pipeline, const BrokenRule& rule)
{
    if (rule.isFixedByReset)
        return editor.reset(pipeline, [&](const Field& field) { return &field == rule.field; });
    return editor.set(pipeline, settingsOf(rule.fix));
}

} // namespace psokiln
