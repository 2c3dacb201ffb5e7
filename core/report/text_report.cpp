#include "report/text_report.h"

#include "analysis/contents.h"
#include "analysis/machine_stats.h"
#include "analysis/materials.h"
#include "base/parallel.h"
#include "base/wording.h"
#include "device/preview.h"
#include "lint/reflection_cache.h"
#include "pso/text.h"
#include "query/annotation_text.h"
#include "query/labels.h"
#include "report/gpu_report.h"
#include "report/table.h"
#include "state/family.h"

#include <fmt/format.h>

namespace psokiln::text {
namespace {

std::string differenceTable(std::span<const FieldPair> differences)
{
    Rows table;
    for (const FieldPair& pair : differences)
        table.push_back({"", pair.to.path, pair.from.text(), "->", pair.to.text()});
    return alignedText(table, "lllll");
}

std::string materialTables(const MaterialCounts& counts)
{
    constexpr std::size_t mostRows = 8;
    std::string text;
    for (const auto& [label, queryWord, rows] : counts.tables) {
        Rows table{{"Pipelines", std::string(counts.variantsLabel), std::string(label)}};
        for (const MaterialCounts::Count& count : std::span(rows).first(std::min(mostRows, rows.size())))
            table.push_back({grouped(count.pipelines), grouped(count.variants), count.name});
        text += rows.empty() ? "" : '\n' + alignedText(table, "rrl");
    }
    return counts.unused.empty() ? text
                                 : fmt::format("{}\n{} ({}): {}.\n", text, counts.unusedLabel,
                                               grouped(counts.unused.size()), listed(counts.unused));
}

std::string largestShaders(const Archive& archive, const Sharing& sharing)
{
    constexpr std::size_t mostRows = 5;
    std::vector<std::pair<std::uint32_t, ComponentIndex>> shaders;
    for (const ComponentIndex each : sharing.components()) {
        if (archive.components[each].kind == ComponentKind::shader && archive.components[each].size > 0)
            shaders.emplace_back(archive.components[each].size, each);
    }
    std::ranges::stable_sort(shaders, std::greater(), [](const auto& shader) { return shader.first; });
    Rows table{{"Largest", "Size", "Users"}};
    for (const auto& [size, shader] : std::span(shaders).first(std::min(mostRows, shaders.size())))
        table.push_back({archive.describe(shader), byteSize(size), grouped(sharing.userCount(shader))});
    return shaders.empty() ? "" : '\n' + alignedText(table, "lrr");
}

std::string namesLine(std::string_view heading, std::span<const std::string> names)
{
    constexpr std::size_t roomForNames = 240;
    return names.empty()
               ? ""
               : fmt::format("{} {}: {}.\n", heading, counted(names.size(), "pipeline"),
                             listed(names, std::clamp<std::size_t>(roomForNames / (names[0].size() + 1), 1, 8)));
}

} // namespace

std::string health(const PipelineCounts& counts)
{
    std::string text = counted(counts.total, "pipeline");
    for (const Status status : {Status::damaged, Status::incomplete, Status::unchecked}) {
        if (counts.byStatus[status] > 0)
            text += fmt::format(", {} {}", grouped(counts.byStatus[status]),
                                status == Status::unchecked ? "with no CRC" : name(status));
    }
    return text;
}

std::string info(const Archive& archive, const Sharing& sharing)
{
    if (isOnlyCaches(archive))
        return caches(archive);
    std::string text;
    for (const SourceFile& file : archive.files)
        text += fmt::format("{}: {}, {}\n", toUtf8(file.path),
                            file.description.empty() ? formatNamed(file.format)->label : file.description,
                            byteSize(file.bytes.size()));
    for (const Application& application : archive.applications)
        text += fmt::format("Recorded from {}\n", describe(application));
    const PipelineCounts& counts = sharing.counts();
    text += fmt::format("{}\n{} graphics in {}, {} compute, {}{}; target {}\n\n", health(counts),
                        grouped(counts.graphics), counted(counts.families, "family", "families"),
                        grouped(counts.compute), counts.rayTracing ? grouped(counts.rayTracing) + " ray tracing, " : "",
                        counted(counts.variants, "variant"), archive.target);

    Rows table;
    table.push_back({"Component", "Unique", "Uses", "Size", "Without sharing"});
    const auto add = [&](std::string_view heading, const SharingTotals& totals) {
        if (totals.unique > 0)
            table.push_back({std::string(heading), grouped(totals.unique), grouped(totals.references),
                             byteSize(totals.bytes), byteSize(totals.unsharedBytes)});
    };
    for (std::size_t kind = 0; kind < pso::componentKindCount; ++kind)
        add(label(static_cast<ComponentKind>(kind)), sharing.totals(static_cast<ComponentKind>(kind)));
    add("All", sharing.totals());
    text += fmt::format("{}\nSharing saves {} %.\n", alignedText(table, "lrrrr"), sharing.totals().percentSaved());
    if (counts.couldBeVariants > 0)
        text += fmt::format("{} could be variants of others.\n", counted(counts.couldBeVariants, "pipeline"));
    if (const std::vector<Unused> unused = unusedIn(archive); !unused.empty())
        text += fmt::format("Unused, and dropped by pruning: {}.\n", describe(unused));
    if (archive.size() > 0 && traits(archive[0].api).hasShaderCode)
        text += largestShaders(archive, sharing);
    for (const Finding& finding : archive.findings)
        text += finding.severity() == Severity::note ? finding.message + '\n' : "";
    return text + caches(archive) + materialTables(countMaterials(archive, sharing));
}

std::string list(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    const std::vector<MeasureKind> measures = measuresIn(archive);
    Rows table = tabulate(pipelines.size(), [&](std::size_t row) {
        const Pipeline& pipeline = archive[pipelines[row]];
        std::string remark;
        if (pipeline.isVariant())
            remark = "variant of " + archive[pipeline.base].name;
        else if (remark = materialLabel(pipeline); remark.empty())
            remark = debugLabel(archive, pipeline);
        std::vector cells{pipeline.name, std::string(name(pipeline.kind)), std::string(name(pipeline.status))};
        for (const MeasureKind kind : measures)
            cells.push_back(pipeline.measure(kind) ? measureText(kind, *pipeline.measure(kind)) : "");
        cells.push_back(std::move(remark));
        return cells;
    });
    if (measures.empty())
        return alignedText(table, "llll");
    auto& headings = *table.insert(table.begin(), {"Pipeline", "Kind", "Status"});
    for (const MeasureKind kind : measures)
        headings.emplace_back(measureKinds[kind].label);
    headings.emplace_back();
    return alignedText(table, "lll" + std::string(measures.size(), 'r') + 'l');
}

std::string show(const Archive& archive, const Pipeline& pipeline)
{
    const pso::FieldValues overrides = archive.overrides(pipeline);
    Rows table;
    for (const ListedField& listed : listFields(archive.state(pipeline))) {
        std::string remark = listed.field && overrides.find(listed.field->id) ? "overridden " : "";
        if (!listed.whyIgnored.empty())
            remark += fmt::format("ignored: {}", listed.whyIgnored);
        if (listed.field && listed.field->type == FieldType::component)
            remark += archive.sourceOf(pipeline, listed.slot);
        if (const std::string hash = shaderHash(archive, pipeline, pipeline.components[listed.slot]); !hash.empty())
            remark.insert(0, hash + ' ');
        table.push_back({"", listed.path, listed.text(), remark});
    }
    std::string annotations;
    for (const auto& [heading, values] : describeAnnotations(pipeline))
        annotations += fmt::format("{}: {}\n", heading, values);
    return fmt::format("{}: {} {} pipeline, {}{}\n{}{}", pipeline.name, label(pipeline.api),
                       pso::lowerCase(label(pipeline.kind)), name(pipeline.status),
                       pipeline.isVariant() ? ", variant of " + archive[pipeline.base].name : "", annotations,
                       alignedText(table, "llll"));
}

std::string findings(std::span<const Finding> findings, std::span<const SourceFile> files)
{
    std::string text;
    for (const Finding& finding : findings) {
        const std::string file =
            files.size() > 1 && finding.place ? fileName(files[finding.place->file].path) + ": " : "";
        text += fmt::format("{} [{}] {}{}\n", name(finding.severity()), psokiln::info(finding.code).name, file,
                            finding.message);
        text += namesLine("  Affects", finding.pipelines);
        if (!finding.nextStep().empty())
            text += fmt::format("  Next: {}\n", finding.nextStep());
    }
    return text;
}

std::string diff(const Pipeline& from, const Pipeline& to, std::span<const FieldPair> differences)
{
    return fmt::format("{} -> {}: {}\n{}{}\n", from.name, to.name,
                       differences.empty() ? "no differences" : counted(differences.size(), "difference"),
                       differenceTable(differences), describeDerivability(from, to));
}

std::string targetWarnings(const TargetReport& report)
{
    std::string text = report.whyUnchecked.empty()
                           ? ""
                           : fmt::format("Not every variant was checked against its base. {}\n", report.whyUnchecked);
    for (const TargetReport::Failure& failure : report.failures)
        text += fmt::format("{} cannot be compiled. {}\n", failure.pipeline, failure.reason);
    for (const TargetReport::Divergence& divergence : report.divergences)
        text += divergence.describe() + '\n';
    return text;
}

std::string keptFiles(const BakeReport& report)
{
    std::string text;
    if (!report.backup.empty())
        text += fmt::format("The old file is kept as {}.\n", fileName(report.backup));
    for (const Path& original : report.originals)
        text += fmt::format("The original is kept as {}, which no later bake replaces.\n", fileName(original));
    return text;
}

std::string bake(const BakeReport& report, std::span<const std::string> names)
{
    std::string text =
        fmt::format("Wrote and verified {}: {} ({}), {}, {}", toUtf8(report.output),
                    counted(report.pipelines.total, "pipeline"), counted(report.pipelines.variants, "variant"),
                    counted(report.shaders.unique, "shader"), byteSize(report.fileSize));
    text += report.previousSize && report.previousSize != report.fileSize
                ? fmt::format(" (it was {}).\n", byteSize(*report.previousSize))
                : ".\n";
    text += keptFiles(report);
    if (report.previousSize && report.changes.empty())
        text += "No pipeline changed.\n";
    else if (report.previousSize)
        text += namesLine("Added", report.changes.added) + namesLine("Changed", report.changes.changed) +
                namesLine("Removed", report.changes.removed);

    if (!report.shadersCompiled.empty())
        text += fmt::format("Compiled {}: {}.\n", counted(report.shadersCompiled.size(), "shader"),
                            listed(report.shadersCompiled, 4));
    if (!report.machineCode.driver.empty())
        text += fmt::format("The code is for {}, from {}: Mesa's compiler, not a console's.\n", report.target,
                            report.machineCode.driver);
    text += namesLine("Compiled", report.machineCode.compiled) + targetWarnings(report.machineCode);
    if (!report.machineCode.divergences.empty())
        text += report.machineCode.wasSplit ? "Each of those is baked as a pipeline of its own.\n"
                                            : "Those variants run their bases' code, as asked, and may draw wrongly.\n";
    text += namesLine("Left out", report.leftOut);
    for (const std::string& each : names) {
        if (const auto stored = report.storedNames.find(each); stored != report.storedNames.end())
            text += fmt::format("{} is stored as {}.\n", each, stored->second);
    }
    for (const std::string& loss : report.losses)
        text += loss + '\n';
    for (const std::string& warning : report.warnings)
        text += fmt::format("Warning: {}\n", warning);
    constexpr std::size_t mostNotes = 5;
    for (const std::string& note : std::span(report.notes).first(std::min(mostNotes, report.notes.size())))
        text += fmt::format("Note: {}\n", note);
    if (report.notes.size() > mostNotes)
        text += fmt::format("And {}, which \"info\" lists.\n", counted(report.notes.size() - mostNotes, "more note"));
    return text;
}

std::string bakeInBrief(const BakeReport& report)
{
    std::string text = fmt::format("Wrote and verified {}.", fileName(report.output));
    for (const auto& [what, names] : {std::pair("Added", &report.changes.added),
                                      {"Changed", &report.changes.changed},
                                      {"Removed", &report.changes.removed},
                                      {"Left out", &report.leftOut}}) {
        if (!names->empty())
            text += fmt::format(" {} {}.", what, counted(names->size(), "pipeline"));
    }
    if (report.previousSize && report.changes.empty())
        text += " No pipeline changed.";
    if (!report.originals.empty())
        text += fmt::format(" The file that it replaced is kept as {}.", fileName(report.originals.back()));
    const std::size_t warnings = report.warnings.size() + report.machineCode.divergences.size() +
                                 report.machineCode.failures.size() + !report.machineCode.whyUnchecked.empty();
    return text + (warnings > 0 ? fmt::format(" The log has {}.", counted(warnings, "warning")) : "");
}

std::string repair(const RepairPlan& plan)
{
    std::string text;
    for (const std::string& step : plan.steps)
        text += fmt::format("Put right: {}\n", step);
    for (const Finding& finding : plan.unrepaired)
        text += fmt::format("Cannot be proved: {}\n", finding.message);
    text += namesLine("Restores", plan.repaired) + namesLine("Leaves out", plan.lost);
    if (!plan.losesNothing())
        return text + "A good copy of the archive, or its recipe, may supply the rest.\n";
    return text + (plan.steps.empty() ? "Nothing needs repair.\n" : "Nothing is lost.\n");
}

std::string slotRecord(const pso::SlotRecord& record)
{
    return record.size == 0 ? "nothing" : fmt::format("{} B, CRC {}", grouped(record.size), crcText(record.crc));
}

std::string explanation(const Explanation& explanation)
{
    std::string text = explanation.deserializeError.empty()
                           ? "Deserializing succeeds.\n\n"
                           : fmt::format("Deserializing fails: {}\n\n", explanation.deserializeError);
    Rows table;
    table.push_back({"Slot", "Expected", "Supplied", ""});
    std::string differences;
    for (const SlotVerdict& verdict : explanation.verdicts) {
        table.push_back(
            {std::string(name(verdict.slot)), slotRecord(verdict.expected), slotRecord(verdict.supplied),
             verdict.finding ? std::string(psokiln::info(explanation.findings[*verdict.finding].code).title) : "ok"});
        differences += differenceTable(verdict.fields);
    }
    text += (explanation.verdicts.empty() ? "" : alignedText(table, "lrrl") + '\n') + findings(explanation.findings);
    if (!differences.empty())
        text += "Fields, expected -> supplied:\n" + differences;
    if (!explanation.otherFiles.empty())
        text += fmt::format("Not named after a slot, and so not passed: {}.\n", listed(explanation.otherFiles, 8));
    return text;
}

std::string printable(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; }, '?');
    return text;
}

std::string problemCounts(std::span<const SharedProblem> problems)
{
    const auto count = [&](Severity severity) {
        return counted(std::ranges::count(problems, severity, &Problem::severity), name(severity));
    };
    return fmt::format("{}, {}", count(Severity::error), count(Severity::warning));
}

std::string problems(const Archive& archive, std::span<const SharedProblem> problems)
{
    std::string text;
    for (const SharedProblem& problem : problems) {
        text += fmt::format("{} [{}] {}{}: {}\n", name(problem.severity), problem.code,
                            problem.pipelines.size() == 1 ? archive[problem.pipeline].name
                                                          : counted(problem.pipelines.size(), "pipeline"),
                            problem.field ? ", " + problem.field->path : "", problem.message);
        if (problem.pipelines.size() > 1)
            text += namesLine("  Affects", archive.namesOf(problem.pipelines));
        if (problem.hasFix())
            text += fmt::format("  Fix: {}\n", problem.describeFix());
    }
    return fmt::format("{}{} in {}.\n", text, problemCounts(problems), counted(archive.size(), "pipeline"));
}

std::string preview(const Preview& preview)
{
    std::string text = fmt::format("{}\nDevice: {}.\nLeft to right: {}.\n", preview.describe(), preview.device,
                                   fmt::join(preview.captions, "; "));
    for (const std::string& note : preview.notes)
        text += note + '\n';
    return text;
}

} // namespace psokiln::text
