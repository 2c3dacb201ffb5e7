#include "operations/verify.h"

#include "bake/validation.h"
#include "base/wording.h"
#include "compare/staleness.h"
#include "formats/reading.h"
#include "operations/info.h"
#include "report/findings.h"

#include <numeric>

namespace psokiln::operations {

Result<Report> verify(const std::vector<Path>& files, const VerifyOptions& options, Job& job)
{
    if (files.size() == 1 && !isRecipePath(files[0]) && !isFolder(files[0]) && !options.target &&
        options.recipe.empty()) {
        KILN_TRY(const auto read, readFiles(files, Access::map, job));
        KILN_TRY(FileHealth health, checkFile(read.front(), job));
        const PipelineCounts counts{.total = std::reduce(health.pipelines.begin(), health.pipelines.end()),
                                    .byStatus = health.pipelines};
        return integrityReport(health.holder, counts, std::move(health.holder.findings));
    }
    KILN_TRY(const Project project, Project::open(files, Access::map, job, {.acceptsCaches = true}));
    const Archive& archive = project.archive();
    KILN_TRY(std::vector<Finding> findings, checkExpectations(archive, options, job));
    findings.insert(findings.begin(), archive.findings.begin(), archive.findings.end());
    return integrityReport(archive, countByStatus(archive), std::move(findings));
}

Result<std::vector<Finding>> checkExpectations(const Archive& archive, const VerifyOptions& options, Job& job)
{
    std::vector<Finding> findings;
    if (auto finding = options.target ? checkTarget(archive, *options.target) : std::nullopt)
        findings.push_back(std::move(*finding));
    if (!options.recipe.empty()) {
        KILN_TRY(const Project sources, Project::open(std::array{options.recipe}, Access::copy, job));
        std::ranges::move(checkFreshness(archive, sources, job), std::back_inserter(findings));
    }
    return findings;
}

Report integrityReport(const Archive& archive, const PipelineCounts& counts, std::vector<Finding> findings)
{
    Report report("Integrity report");
    report.foundSomething = anyErrors(findings);
    const std::string verdict =
        fmt::format("{}. {}", describeHealth(counts),
                    findings.empty() ? "Nothing is wrong." : counted(findings.size(), "finding") + '.');
    if (archive.holdsPipelines())
        report.say(fmt::format("{} The target is {}.", verdict, archive.target), Form::html);
    else
        describeCaches(report, archive);
    report.add(TableOf("", archive.files)
                   .shown("File", [](const SourceFile& it) { return fileName(it.path); })
                   .shown(
                       "Bytes", [](const SourceFile& it) { return it.bytes.size(); }, Table::Type::count)
                   .shown("CRC-32", [](const SourceFile& it) { return crcText(pso::crc32(it.bytes.view())); }),
               Form::html);
    report.add(findingsTable(std::move(findings), archive.files));
    report.say(archive.holdsPipelines() ? verdict : "", Form::text);
    return report;
}

Result<Report> lint(const Project& project, Job& job)
{
    const Archive& archive = project.archive();
    KILN_TRY(std::vector<Finding> findings, lintArchive(archive, project.shaders(), job));
    const std::string verdict =
        fmt::format("{} in {}.", countBySeverity(findings), counted(archive.size(), "pipeline"));
    Report report("Problems");
    report.foundSomething = anyErrors(findings);
    report.say(verdict, Form::html);
    report.add(brokenRulesTable(std::move(findings)));
    report.say(verdict, Form::text);
    report.noteDamage(archive);
    return report;
}

std::string countBySeverity(std::span<const Finding> findings)
{
    const auto count = [&](Severity severity) {
        return counted(std::ranges::count(findings, severity, &Finding::severity), name(severity));
    };
    return fmt::format("{}, {}", count(Severity::error), count(Severity::warning));
}

} // namespace psokiln::operations
