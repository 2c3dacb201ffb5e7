#include "analysis/materials.h"
#include "bake/validation.h"
#include "base/wording.h"
#include "commands.h"
#include "compare/staleness.h"
#include "formats/reading.h"
#include "plumbing.h"
#include "query/answerable.h"
#include "report/cause_report.h"
#include "report/column_report.h"
#include "report/csv_report.h"
#include "report/gpu_report.h"
#include "report/html_report.h"
#include "report/json_report.h"
#include "report/shader_report.h"
#include "report/text_report.h"
#include "shader/compile/machine_code.h"

#include <fmt/format.h>
#include <numeric>

namespace psokiln::cli {

namespace {

ExitCode reportHealth(const Arguments& arguments, const PipelineCounts& counts, std::span<const Finding> findings,
                      const Archive& archive)
{
    const std::span<const SourceFile> files = archive.files;
    report(arguments, {.json = [&] { return json::findings(findings, files); },
                       .text =
                           [&] {
                               if (isOnlyCaches(archive))
                                   return text::caches(archive) + text::findings(findings, files);
                               return fmt::format("{}{}. {}\n", text::findings(findings, files), text::health(counts),
                                                  findings.empty() ? "Nothing is wrong."
                                                                   : counted(findings.size(), "finding") + '.');
                           },
                       .csv = [&] { return csv::findings(findings, files); }});
    return anyErrors(findings) ? foundSomething : fine;
}

/// True if `verify` asks nothing more than whether one archive is sound, which needs no pipelines in memory.
bool onlyChecksOneFile(const Arguments& arguments)
{
    return arguments.files.size() == 1 && !isRecipePath(toPath(arguments.files[0])) &&
           !isFolder(toPath(arguments.files[0])) && !arguments.target && arguments.source.empty() &&
           arguments.report.empty();
}

Outcome verifyFile(const Arguments& arguments, Job& job)
{
    KILN_TRY(const auto files, readFiles(pathsOf(arguments.files), Access::map, job));
    auto& health = neverFreed<FileHealth>();
    KILN_TRY(health, checkFile(files.front(), job));
    const PipelineCounts counts{.total = std::reduce(health.pipelines.begin(), health.pipelines.end()),
                                .byStatus = health.pipelines};
    return reportHealth(arguments, counts, health.holder.findings, health.holder);
}

} // namespace

ExitCode info(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        const Sharing sharing(project.archive(), Sharing::Users::counted);
        report(arguments, {.json = [&] { return json::info(project.archive(), sharing); },
                           .text = [&] { return text::info(project.archive(), sharing); },
                           .csv =
                               [&] {
                                   return isOnlyCaches(project.archive()) ? csv::caches(project.archive())
                                                                          : csv::info(sharing);
                               }});
        return noteErrors(project.archive());
    });
}

ExitCode list(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(auto matches, Query::select(project.archive(), arguments.where.value_or("")));
        const Archive& archive = project.archive();
        if (!arguments.sort.empty()) {
            KILN_TRY(const Column column, findColumn(archive, arguments.sort));
            KILN_CHECK(requireAnswerable(archive, column.name));
            sortByColumn(archive, column, std::ranges::count(measureKinds, column.name, &AnnotationInfo::name) > 0,
                         matches);
        }
        std::vector<Column> columns;
        for (const std::string& name : arguments.columns) {
            KILN_TRY(columns.emplace_back(), findColumn(archive, name));
            KILN_CHECK(requireAnswerable(archive, columns.back().name));
        }
        const ColumnReport chosen{archive, matches, columns};
        report(arguments, {.json = [&] { return json::list(archive, matches, columns); },
                           .text = [&] { return columns.empty() ? text::list(archive, matches) : chosen.text(); },
                           .csv = [&] { return columns.empty() ? csv::list(archive, matches) : chosen.csv(); }});
        return noteErrors(project.archive());
    });
}

ExitCode causes(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(Project project, open(arguments.files, job));
        KILN_TRY(const auto matches, Query::select(project.archive(), arguments.where.value_or("")));
        if (arguments.replays) {
            KILN_TRY(const Replay created, psokiln::replay(project.archive(), matches, job));
            project = project.withCompileTimes(created.compileTimes(project.archive()));
        }
        const Archive& archive = project.archive();
        KILN_TRY(const auto analysis,
                 CauseAnalysis::of(archive, arguments.exact ? Comparison::exact : Comparison::effect, job));
        KILN_CHECK(analysis.requireAxes(arguments.together));
        const CauseReport found{archive, analysis, matches, arguments.together, arguments.where.value_or("")};
        if (!arguments.report.empty()) {
            const std::string content = extensionOf(toPath(arguments.report)) == ".json" ? found.json() : found.html();
            KILN_CHECK(exportFile(outputOf(arguments, arguments.report), pso::asBytes(content), job));
        }
        report(arguments, {.json = [&] { return found.json(); },
                           .text = [&] { return found.text(); },
                           .csv = [&] { return found.csv(); }});
        return noteErrors(archive);
    });
}

ExitCode show(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        KILN_TRY(const Pipeline* pipeline, pipelineNamed(project.archive(), arguments.name));
        report(arguments, {.json = [&] { return json::show(project.archive(), *pipeline); },
                           .text = [&] { return text::show(project.archive(), *pipeline); },
                           .csv = [&] { return csv::show(project.archive(), *pipeline); }});
        return isUsable(pipeline->status) ? fine : noteErrors(project.archive());
    });
}

ExitCode shader(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        KILN_TRY(const Project project, open(arguments.files, job));
        const Archive& archive = project.archive();
        KILN_TRY(const Pipeline* pipeline, pipelineNamed(archive, arguments.name));
        const Stage stage = pso::stageNamed(arguments.stage)
                                .value_or(pipeline->hasStage(Stage::cs)   ? Stage::cs
                                          : pipeline->hasStage(Stage::ps) ? Stage::ps
                                                                          : Stage::vs);
        const auto target = findMachineTarget(arguments.target.value_or(archive.target));
        const ShaderForm form =
            !arguments.form.empty()
                ? static_cast<ShaderForm>(std::ranges::find(shaderFormNames, arguments.form) - shaderFormNames.begin())
            : target && (*target)->hasListing ? ShaderForm::machineCode
                                              : ShaderForm::disassembly;
        KILN_TRY(ShaderView view, viewShader(archive, *pipeline, stage, form, arguments.target, job));
        if (!arguments.base.empty()) {
            KILN_TRY(const Pipeline* other, pipelineNamed(archive, arguments.base));
            KILN_TRY(view.text, diffShaders(viewShader(archive, *other, stage, form, arguments.target, job), view));
        }
        if (!view.text && !(arguments.form.empty() && arguments.output.empty()))
            return tl::unexpected(view.text.error());
        if (!arguments.output.empty())
            KILN_CHECK(
                exportFile(outputOf(arguments, arguments.output), pso::asBytes(*view.text), job, Export::shaderText));
        report(arguments, {.json = [&] { return json::shader(view); },
                           .text =
                               [&] {
                                   return text::shaderFacts(view) + '\n' +
                                          (!view.text                 ? view.text.error().message + '\n'
                                           : arguments.output.empty() ? *view.text
                                                                      : "");
                               }});
        return arguments.base.empty() || view.text->empty() ? fine : foundSomething;
    });
}

ExitCode verify(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        if (onlyChecksOneFile(arguments))
            return verifyFile(arguments, job);
        KILN_TRY(const Project project, open(arguments.files, job));
        const Archive& archive = project.archive();
        std::vector<Finding> findings = archive.findings;
        if (auto finding = arguments.target ? checkTarget(archive, *arguments.target) : std::nullopt)
            findings.push_back(std::move(*finding));
        if (!arguments.source.empty()) {
            KILN_TRY(const Project sources, open({arguments.source}, job));
            std::ranges::move(checkFreshness(archive, sources, job), std::back_inserter(findings));
        }
        if (const Output output = outputOf(arguments, arguments.report); !output.path.empty())
            KILN_CHECK(exportFile(output, pso::asBytes(integrityReport(archive, findings, output.path)), job));
        return reportHealth(arguments, countByStatus(archive), findings, archive);
    });
}

ExitCode repair(const Arguments& arguments)
{
    return run(arguments, [&](Job& job) -> Outcome {
        if (arguments.output.empty() && !arguments.dryRun)
            return fail(Code::invalidRequest, "Say where to write with -o FILE, or preview the repair with --dry-run.");
        KILN_TRY(const auto damaged, readFiles(pathsOf(arguments.files), Access::map, job));
        if (damaged.size() > 1)
            return fail(Code::invalidRequest, "The folder holds several archives. Repair one at a time.");
        std::optional<Project> donor;
        if (!arguments.source.empty()) {
            KILN_TRY(donor, open({arguments.source}, job, mapIfReplaceable));
        }
        KILN_TRY(const RepairPlan plan, planRepair(damaged.front(), donor ? &donor->archive() : nullptr, job));
        const Output output = outputOf(arguments, arguments.output, FileKind::archive);
        std::string outcome = "Nothing was written.\n";
        if (!arguments.dryRun) {
            KILN_TRY(const BakeReport written, commitRepair(plan, output, job));
            outcome = fmt::format("Wrote and verified {}.\n{}", arguments.output, text::keptFiles(written));
        } else if (!output.path.empty()) {
            KILN_CHECK(checkRepairOutput(plan, output, job));
        }
        report(arguments,
               {.json = [&] { return json::repair(plan); }, .text = [&] { return text::repair(plan) + outcome; }});
        return plan.losesNothing() ? fine : foundSomething;
    });
}

} // namespace psokiln::cli
