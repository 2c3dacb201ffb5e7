#include "analysis/query.h"
#include "analysis/staleness.h"
#include "commands.h"
#include "model/wording.h"
#include "plumbing.h"
#include "report/html_report.h"
#include "report/json_report.h"
#include "report/text_report.h"

#include <fmt/format.h>

namespace psokiln::cli {

ExitCode info(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        const Sharing sharing(project.archive());
        print(arguments.json ? json::info(project.archive(), sharing) : text::info(project.archive(), sharing));
        return noteErrors(project.archive());
    });
}

ExitCode list(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(const auto matches, select(project.archive(), arguments.where.value_or("")));
        print(arguments.json ? json::list(project.archive(), matches) : text::list(project.archive(), matches));
        return noteErrors(project.archive());
    });
}

ExitCode show(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(const Pipeline* pipeline, pipelineNamed(project.archive(), arguments.name));
        print(arguments.json ? json::show(project.archive(), *pipeline) : text::show(project.archive(), *pipeline));
        return isUsable(pipeline->status) ? fine : noteErrors(project.archive());
    });
}

ExitCode verify(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        const Archive& archive = project.archive();
        std::vector<Finding> findings = archive.findings;
        if (auto finding = arguments.target ? checkTarget(archive, *arguments.target) : std::nullopt)
            findings.push_back(std::move(*finding));
        if (!arguments.source.empty()) {
            KILN_TRY(const Project sources, open({arguments.source}, job));
            std::ranges::move(checkFreshness(archive, sources.archive()), std::back_inserter(findings));
        }
        if (!arguments.report.empty())
            KILN_CHECK(saveIntegrityReport(archive, findings, toPath(arguments.report)));
        print(arguments.json
                  ? json::findings(findings, archive.files)
                  : fmt::format("{}{}. {}\n", text::findings(findings, archive.files),
                                text::health(Sharing(archive).counts()),
                                findings.empty() ? "Nothing is wrong." : counted(findings.size(), "finding") + '.'));
        return anyErrors(findings) ? foundSomething : fine;
    });
}

ExitCode diff(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        const Archive& archive = project.archive();
        KILN_TRY(const Pipeline* from, pipelineNamed(archive, arguments.names[0]));
        KILN_TRY(const Pipeline* to, pipelineNamed(archive, arguments.names[1]));
        if (!from->isReadable || !to->isReadable)
            return fail(Code::invalidRequest, describeDerivability(*from, *to));
        const auto differences = diffFields(archive.state(*from), archive.state(*to),
                                            arguments.exact ? Comparison::exact : Comparison::effect);
        print(arguments.json ? json::diff(*from, *to, differences) : text::diff(*from, *to, differences));
        return differences.empty() ? fine : foundSomething;
    });
}

ExitCode repair(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        const Path path = toPath(arguments.files[0]);
        if (arguments.output.empty() && !arguments.dryRun)
            return fail(Code::invalidRequest, "Say where to write with -o FILE, or preview the repair with --dry-run.");
        KILN_TRY(const SharedBytes bytes, readFile(path, Access::map));
        std::optional<Project> donor;
        if (!arguments.source.empty()) {
            KILN_TRY(donor, open({arguments.source}, job));
        }
        KILN_TRY(const RepairPlan plan, planRepair({path, bytes}, donor ? &donor->archive() : nullptr, job));
        if (!arguments.dryRun)
            KILN_CHECK(commitRepair(plan, path, toPath(arguments.output), job));
        print(arguments.json ? json::repair(plan)
                             : text::repair(plan) + (arguments.dryRun
                                                         ? "Nothing was written.\n"
                                                         : fmt::format("Wrote and verified {}.\n", arguments.output)));
        return plan.losesNothing() ? fine : foundSomething;
    });
}

ExitCode extract(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(const Pipeline* pipeline, pipelineNamed(project.archive(), arguments.name));
        KILN_TRY(const auto files, extractBlobs(project.archive(), *pipeline, toPath(arguments.output)));
        print(arguments.json ? json::extracted(files)
                             : fmt::format("Wrote {} into {}.\n", listed(files, files.size()), arguments.output));
        return fine;
    });
}

ExitCode explain(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(const Pipeline* pipeline, pipelineNamed(project.archive(), arguments.name));
        KILN_TRY(const SuppliedBlobs blobs, readBlobs(toPath(arguments.folder)));
        KILN_TRY(const Explanation explanation, psokiln::explain(project.archive(), *pipeline, blobs));
        print(arguments.json ? json::explanation(explanation) : text::explanation(explanation));
        return explanation.findings.empty() ? fine : foundSomething;
    });
}

} // namespace psokiln::cli
