#include "operations/repair.h"

#include "bake/repair.h"
#include "report/findings.h"

namespace psokiln::operations {

Result<Proposal> repair(const SourceFile& damaged, const RepairOptions& options, Job& job)
{
    std::optional<Project> donor;
    if (!options.donor.empty()) {
        KILN_TRY(donor, Project::open(std::array{options.donor}, Access::copy, job));
    }
    KILN_TRY(RepairPlan plan, planRepair(damaged, donor ? &donor->archive() : nullptr, job));
    if (!options.output.empty())
        KILN_CHECK(checkRepairOutput(plan, {options.output, FileKind::archive, options.keepsBackup}, job));

    Report report("Repair");
    report.foundSomething = !plan.losesNothing();
    for (const std::string& step : plan.steps)
        report.say("Put right: " + step);
    for (const Finding& finding : plan.unrepaired)
        report.say("Cannot be restored without a good copy: " + finding.message);
    report.say(namesSentence("Restores", plan.repaired));
    report.say(namesSentence("Leaves out", plan.lost));
    report.say(!plan.losesNothing() ? "A good copy of the archive, or its recipe, may supply the rest."
               : plan.steps.empty() ? "Nothing needs repair."
                                    : "Nothing is lost.");
    report.set("repaired", plan.repaired);
    report.set("lost", plan.lost);
    report.set("steps", plan.steps);
    report.add(findingsTable(plan.unrepaired), Form::json);

    const auto write = [report, plan, keepsBackup = options.keepsBackup](const Path& output,
                                                                         Job& writing) -> Result<Report> {
        KILN_TRY(const BakeResult baked, commitRepair(plan, {output, FileKind::archive, keepsBackup}, writing));
        Report written = report;
        written.say("Wrote and verified {}.", toUtf8(output));
        describeKeptFiles(written, baked);
        return written;
    };
    return Proposal{report, plan.format, write};
}

} // namespace psokiln::operations
