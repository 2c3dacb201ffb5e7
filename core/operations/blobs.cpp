#include "operations/blobs.h"

#include "base/wording.h"
#include "integrity/engine_dump.h"
#include "report/fields.h"
#include "report/findings.h"

namespace psokiln::operations {
namespace {

Json recordJson(const pso::SlotRecord& record)
{
    return record.size == 0 ? Json()
                            : Json{{"size", record.size}, {"crc", crcText(record.crc)}, {"id", toString(record.id)}};
}

Explained withReport(Explanation explanation, std::string introduction = {})
{
    const auto codeOf = [findings = explanation.findings](const SlotVerdict& it) {
        return it.finding ? &psokiln::info(findings[*it.finding].code) : nullptr;
    };
    const std::string& error = explanation.deserializeError;
    Report report("Why a pipeline did not load");
    report.foundSomething = !explanation.findings.empty();
    report.say(std::move(introduction));
    report.say(error.empty() ? "Deserializing succeeds." : "Deserializing fails: " + error);
    report.set("loads", error.empty());
    report.set("error", error);
    report.add(TableOf("slots", explanation.verdicts)
                   .column("slot", "Slot", [](const SlotVerdict& it) { return name(it.slot); })
                   .data("expected", [](const SlotVerdict& it) { return recordJson(it.expected); })
                   .data("supplied", [](const SlotVerdict& it) { return recordJson(it.supplied); })
                   .data("code", [=](const SlotVerdict& it) { return codeOf(it) ? Json(codeOf(it)->name) : Json(); })
                   .data("fields", Form::json, [](const SlotVerdict& it) { return differencesJson(it.fields); })
                   .data("fields", Form::csv, [](const SlotVerdict& it) { return differencesCsv(it.fields); })
                   .shown(
                       "Expected", [](const SlotVerdict& it) { return describe(it.expected); }, Table::Type::figure)
                   .shown(
                       "Supplied", [](const SlotVerdict& it) { return describe(it.supplied); }, Table::Type::figure)
                   .shown("", [=](const SlotVerdict& it) { return codeOf(it) ? codeOf(it)->title : "ok"; }));
    report.add(findingsTable(explanation.findings));

    std::vector<FieldPair> fields;
    for (const SlotVerdict& verdict : explanation.verdicts)
        std::ranges::copy(verdict.fields, std::back_inserter(fields));
    report.add(TableOf("", std::move(fields))
                   .shown("Field", [](const FieldPair& it) { return it.to.path; })
                   .shown("Expected", [](const FieldPair& it) { return it.from.text(); })
                   .shown("Supplied", [](const FieldPair& it) { return it.to.text(); }));
    report.set("other_files", explanation.otherFiles);
    if (!explanation.otherFiles.empty())
        report.say("These files are not named after a slot, so they were not passed: {}.",
                   listed(explanation.otherFiles, 8));
    return {std::move(report), std::move(explanation)};
}

} // namespace

Result<Report> extract(const Project& project, const BlobOptions& options, Job& job)
{
    const Archive& archive = project.archive();
    KILN_TRY(const PipelineIndex index, archive.require(options.pipeline));
    KILN_TRY(const auto files, extractBlobs(archive, archive[index], options.folder, job));
    Report report("Extracted components");
    report.say("Wrote {} into {}: {}.", counted(files.size(), "file"), toUtf8(options.folder),
               listed(files, files.size()));
    report.set("files", files);
    return report;
}

Result<Explained> explain(const Project& project, const BlobOptions& options)
{
    const Archive& archive = project.archive();
    KILN_TRY(const PipelineIndex index, archive.require(options.pipeline));
    KILN_TRY(const SuppliedBlobs blobs, readBlobs(options.folder));
    KILN_TRY(Explanation explanation, psokiln::explain(archive, archive[index], blobs));
    return withReport(std::move(explanation));
}

Result<Explained> explain(const DumpOptions& options, Job& job)
{
    KILN_TRY(const EngineDump dump, readDump(options.dump));
    job.files().add(FileVersion::current(options.dump, FileKind::other));
    if (!options.pipeline.empty() && dump.pipeline != options.pipeline)
        return fail(Code::invalidRequest, "The dump is of {}, not of {}.", dump.pipeline, options.pipeline);
    const std::optional<Path> archive = options.archive.empty() ? dump.archiveBeside() : options.archive;
    std::optional<Project> project;
    if (archive) {
        KILN_TRY(project, Project::open(std::array{*archive}, Access::copy, job));
    }
    KILN_TRY(Explanation explanation, psokiln::explain(dump, project ? &project->archive() : nullptr));
    return withReport(std::move(explanation),
                      fmt::format("The engine's dump of {}, {}.", dump.pipeline,
                                  archive ? "against " + fileName(*archive) : "without its archive"));
}

std::string describe(const pso::SlotRecord& record)
{
    return record.size == 0 ? "nothing" : fmt::format("{} B, CRC {}", grouped(record.size), crcText(record.crc));
}

} // namespace psokiln::operations
