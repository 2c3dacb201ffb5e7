#include "operations/bake.h"

#include "bake/budget_check.h"
#include "bake/validation.h"
#include "base/wording.h"
#include "operations/info.h"
#include "report/findings.h"
#include "workspace/exports.h"

namespace psokiln::operations {
namespace {

void addBakeMembers(Report& report, const BakeResult& baked)
{
    const TargetReport& target = baked.machineCode;
    report.set("output", toUtf8(baked.output));
    report.set("target", baked.target);
    report.set("compiled_shaders", baked.shadersCompiled);
    report.set("compiled_pipelines", target.compiled);
    report.set("derivation_warnings", mapped(target.divergences, [&](const auto& it) {
                   return Json{{"name", it.variant},
                               {"fields", it.fields},
                               {"message", it.describe()},
                               {"split", target.wasSplit}};
               }));
    report.set("derivation_unchecked", target.whyUnchecked);
    const auto failureJson = [](const auto& it) { return Json{{"name", it.pipeline}, {"message", it.reason}}; };
    report.set("not_compiled", mapped(target.failures, failureJson));
    report.set("format", baked.format);
    report.set("bytes", baked.fileSize);
    report.set("pipelines", countsJson(baked.pipelines));
    report.set("shaders", totalsJson(baked.shaders));
    if (baked.previousSize)
        report.set("added", baked.changes.added);
    else // It may be a million names.
        report.add(Report::Section{[all = baked.written](Report& inner) {
                       inner.set("added", changesBetween({}, *all).added);
                   }},
                   forPrograms);
    report.set("removed", baked.changes.removed);
    report.set("changed", baked.changes.changed);
    report.set("backup", toUtf8(baked.backup));
    report.set("originals", mapped(baked.originals, toUtf8));
    report.set("warnings", baked.warnings);
    report.set("notes", baked.notes);
    report.set("left_out", baked.leftOut);
    report.set("not_kept", baked.losses);
}

/// The sources of an imported recipe count as the project's own.
FileVersions filesBehind(const Project& project)
{
    FileVersions files;
    for (const auto& lender : project.lenders())
        files.add(filesBehind(*lender));
    files.add(project.inputs());
    return files;
}

/// Nothing is written over budget, or a build system would take the archive for up to date and pass the next time.
/// Limits on growth that name no earlier archive are for "check --against".
Result<> requireWithinBudgets(const Project& project, const std::string& target, Job& job)
{
    std::vector<Budget> budgets = project.recipe().budgets;
    for (Budget& budget : budgets)
        std::erase_if(budget.limits, [&](const Limit& it) {
            return budget.against.empty() && it.parsedAmount().value_or(Limit::Amount()).isGrowth;
        });
    Job reading; // An earlier archive is no input of the bake, and may be the file that it replaces.
    KILN_TRY(const std::vector<LimitOutcome> outcomes, checkBudgets(project, budgets, {target}, reading));
    Error refusal{Code::overBudget,
                  "Nothing was baked, because of the recipe's budgets.",
                  {},
                  "Meet the budgets or change them. To bake regardless, add --ignore-budgets."};
    const auto failed = filtered(outcomes, [](const LimitOutcome& it) { return !it.spending || it.isOver(); });
    for (const LimitOutcome& outcome : failed) {
        refusal.message += '\n' + outcome.describe();
        if (!outcome.spending)
            refusal.code = outcome.spending.error().code;
    }
    return failed.empty() ? job.advance("Checking budgets", 1, 1) : tl::unexpected(std::move(refusal));
}

Result<Report> bakeAndReport(const Project& project, BuildOptions options, std::span<const std::string> variants,
                             Job& job)
{
    Path& output = options.bake.output;
    if (output.empty() && project.recipe().output.empty())
        return fail(Code::invalidRequest, "Say where to write, with -o FILE or with \"output\" in the recipe.");
    if (output.empty())
        output = project.defaultOutput();
    const Output depfile = exportTo(options.depfile, options.bake.keepsBackup);
    if (!depfile.path.empty()) { // A depfile that cannot be written has to stop the bake before it replaces anything.
        Job bothOutputs;
        bothOutputs.files().add(job.files());
        for (const Path& path : {output, backupPathOf(output)})
            bothOutputs.files().add(FileVersion::current(path, FileKind::archive));
        KILN_CHECK(checkOutput(depfile, bothOutputs));
    }
    KILN_TRY(const BakePlan plan, planBake(project, options.bake, job));
    if (options.checksBudgets)
        KILN_CHECK(requireWithinBudgets(project, plan.archive->target, job));
    KILN_TRY(const BakeResult baked, commitBake(plan, job));
    if (!depfile.path.empty())
        KILN_CHECK(writeFile(depfile, pso::asBytes(depfileRule(depfile.path, output, filesBehind(project))), job));
    Report report("Bake");
    describeBake(report, baked);
    addBakeMembers(report, baked);
    std::vector<std::string> names;
    for (const std::string& name : variants) {
        names.push_back(baked.names.of(project.archive()[project.archive().find(name)]));
        if (names.back() != name)
            report.say("{} is stored as {}.", name, names.back());
    }
    report.set("names", names);
    return report;
}

} // namespace

Result<Report> bake(const Project& project, const BuildOptions& options, Job& job)
{
    if (!options.folds)
        return bakeAndReport(project, options, {}, job);
    RecipeEditor editor(project);
    KILN_CHECK(editor.foldIntoVariants());
    KILN_TRY(const Project folded, editor.finish());
    return bakeAndReport(folded, options, {}, job);
}

Result<Report> derive(const Project& project, const DeriveRequest& variants, BuildOptions options, Job& job)
{
    KILN_TRY(const Derived derived, deriveVariants(project, variants));
    options.bake.hasOwnEdits = true;
    return bakeAndReport(derived.project, std::move(options), derived.names, job);
}

void describeTarget(Report& report, const TargetReport& target)
{
    if (!target.whyUnchecked.empty())
        report.say("Not every variant was checked against its base. " + target.whyUnchecked);
    for (const TargetReport::Failure& failure : target.failures)
        report.say("{} cannot be compiled. {}", failure.pipeline, failure.reason);
    for (const TargetReport::Divergence& divergence : target.divergences)
        report.say(divergence.describe());
}

void describeKeptFiles(Report& report, const BakeResult& baked)
{
    if (!baked.backup.empty())
        report.say("The old file is kept as {}.", fileName(baked.backup));
    for (const Path& original : baked.originals)
        report.say("The original is kept as {}, which no later bake replaces.", fileName(original));
}

void describeBake(Report& report, const BakeResult& baked)
{
    constexpr std::size_t mostNotes = 5;
    const TargetReport& target = baked.machineCode;
    report.foundSomething = report.foundSomething || !baked.leftOut.empty();
    report.say("Wrote and verified {}: {} ({}), {}, {}{}.", toUtf8(baked.output),
               counted(baked.pipelines.total, "pipeline"), counted(baked.pipelines.variants, "variant"),
               counted(baked.shaders.unique, "shader"), byteSize(baked.fileSize),
               baked.previousSize.value_or(baked.fileSize) == baked.fileSize
                   ? ""
                   : fmt::format(" (it was {})", byteSize(*baked.previousSize)));
    describeKeptFiles(report, baked);
    report.say(baked.previousSize && baked.changes.empty() ? "No pipeline changed." : "");
    report.say(namesSentence("Added", baked.changes.added));
    report.say(namesSentence("Changed", baked.changes.changed));
    report.say(namesSentence("Removed", baked.changes.removed));

    if (!baked.shadersCompiled.empty())
        report.say("Compiled {}: {}.", counted(baked.shadersCompiled.size(), "shader"),
                   listed(baked.shadersCompiled, 4));
    if (!target.driver.empty())
        report.say("The code is for {}, from {}: Mesa's compiler, not a console's.", baked.target, target.driver);
    report.say(namesSentence("Compiled", target.compiled));
    describeTarget(report, target);
    if (!target.divergences.empty())
        report.say(target.wasSplit ? "Each of those is baked as a pipeline of its own."
                                   : "Those variants run their bases' code, as asked, and may draw wrongly.");
    report.say(namesSentence("Left out", baked.leftOut));
    for (const std::string& loss : baked.losses)
        report.say(loss);
    for (const std::string& warning : baked.warnings)
        report.say("Warning: " + warning);
    for (const std::string& note : std::span(baked.notes).first(std::min(mostNotes, baked.notes.size())))
        report.say("Note: " + note);
    if (baked.notes.size() > mostNotes)
        report.say("And {}, which \"info\" lists.", counted(baked.notes.size() - mostNotes, "more note"));
}

std::string summary(const BakeResult& baked)
{
    std::string text = fmt::format("Wrote and verified {}.", fileName(baked.output));
    for (const auto& [what, names] : {std::pair("Added", &baked.changes.added),
                                      {"Changed", &baked.changes.changed},
                                      {"Removed", &baked.changes.removed},
                                      {"Left out", &baked.leftOut}}) {
        if (!names->empty())
            text += fmt::format(" {} {}.", what, counted(names->size(), "pipeline"));
    }
    if (baked.previousSize && baked.changes.empty())
        text += " No pipeline changed.";
    if (!baked.originals.empty())
        text += fmt::format(" The file that it replaced is kept as {}.", fileName(baked.originals.back()));
    const std::size_t warnings = baked.warnings.size() + baked.machineCode.divergences.size() +
                                 baked.machineCode.failures.size() + !baked.machineCode.whyUnchecked.empty();
    return text + (warnings > 0 ? fmt::format(" The log has {}.", counted(warnings, "warning")) : "");
}

} // namespace psokiln::operations
