#include "report/json_report.h"

#include "analysis/contents.h"
#include "analysis/machine_stats.h"
#include "analysis/materials.h"
#include "base/wording.h"
#include "device/preview.h"
#include "query/annotation_text.h"
#include "query/labels.h"
#include "report/json_values.h"
#include "state/family.h"

namespace psokiln::json {
namespace {

Json baseJson(const Archive& archive, const Pipeline& pipeline)
{
    return pipeline.isVariant() ? Json(archive[pipeline.base].name) : Json();
}

/// A list for each kind of tag that it has, and a number for each measure.
void addAnnotations(Json& json, const Pipeline& pipeline)
{
    for (const auto& tag : pipeline.tags())
        json[std::string(tagKinds[tag->kind].name)].push_back(tag->text);
    for (const MeasureKind kind : allMeasures) {
        if (const auto value = pipeline.measure(kind)) // Not every JSON reader keeps all 64 bits of a number.
            json[std::string(measureKinds[kind].name)] = kind == MeasureKind::usageMask
                                                             ? Json(measureText(kind, *value))
                                                         : kind == MeasureKind::compileTime ? Json(milliseconds(*value))
                                                                                            : Json(*value);
    }
    if (pipeline.annotations && pipeline.annotations->isStale)
        json["stale"] = *pipeline.annotations->isStale;
}

/// By the word that selects by each table's rows.
Json materialsJson(const MaterialCounts& counts)
{
    Json tables = Json::object();
    for (const MaterialCounts::Table& table : counts.tables) {
        for (const MaterialCounts::Count& row : table.rows)
            tables[std::string(table.queryWord)].push_back(
                {{"name", row.name}, {"shaders", row.variants}, {"pipelines", row.pipelines}});
    }
    return tables;
}

Json countsJson(const PipelineCounts& counts)
{
    Json json{{"total", counts.total},
              {"graphics", counts.graphics},
              {"compute", counts.compute},
              {"ray_tracing", counts.rayTracing},
              {"variants", counts.variants},
              {"families", counts.families},
              {"could_be_variants", counts.couldBeVariants}};
    for (const Status status : {Status::good, Status::unchecked, Status::incomplete, Status::damaged})
        json[std::string(name(status))] = counts.byStatus[status];
    return json;
}

Json totalsJson(const SharingTotals& totals)
{
    return {{"unique", totals.unique},
            {"references", totals.references},
            {"bytes", totals.bytes},
            {"unshared_bytes", totals.unsharedBytes}};
}

Json findingsJson(std::span<const Finding> findings, std::span<const SourceFile> files = {})
{
    Json all = Json::array();
    for (const Finding& finding : findings) {
        const auto& place = finding.place;
        all.push_back({
            {"code", psokiln::info(finding.code).name},
            {"severity", name(finding.severity())},
            {"message", finding.message},
            {"next_step", finding.nextStep()},
            {"file", place && place->file < files.size() ? Json(toUtf8(files[place->file].path)) : Json()},
            {"offset", place ? Json(place->offset) : Json()},
            {"size", place ? Json(place->size) : Json()},
            {"expected", finding.expected},
            {"actual", finding.actual},
            {"pipelines", finding.pipelines},
        });
    }
    return all;
}

Json recordJson(const pso::SlotRecord& record)
{
    return record.size == 0 ? Json()
                            : Json{{"size", record.size}, {"crc", crcText(record.crc)}, {"id", toString(record.id)}};
}

} // namespace

std::string info(const Archive& archive, const Sharing& sharing)
{
    Json components = Json::object();
    for (auto kind = ComponentKind::shader; kind < ComponentKind::overrides;
         kind = static_cast<ComponentKind>(static_cast<int>(kind) + 1))
        components[std::string(name(kind))] = totalsJson(sharing.totals(kind));
    Json applications = Json::array();
    for (const Application& each : archive.applications)
        applications.push_back({{"name", each.name},
                                {"version", each.version},
                                {"engine", each.engine},
                                {"engine_version", each.engineVersion}});
    const MaterialCounts materials = countMaterials(archive, sharing);
    const bool hasNames = !archive.knownTags.empty();
    return print({{"format", archive.format().empty() ? "recipe" : archive.format()},
                  {"target", archive.target},
                  {"pipelines", countsJson(sharing.counts())},
                  {"components", components},
                  {"applications", applications},
                  {"unused", unusedJson(unusedIn(archive))},
                  {"shader_variants_without_state", hasNames ? std::vector<std::string>() : materials.unused},
                  {"materials_without_entry", hasNames ? materials.unused : std::vector<std::string>()},
                  {"counts_by", materialsJson(materials)},
                  {"driver_caches", cachesJson(archive)},
                  {"findings", findingsJson(archive.findings, archive.files)}});
}

std::string list(const Archive& archive, std::span<const PipelineIndex> pipelines, std::span<const Column> columns)
{
    std::vector<ColumnReader> readers;
    readers.reserve(columns.size());
    for (const Column& column : columns)
        readers.emplace_back(archive, column);
    Json all = Json::array();
    for (const PipelineIndex index : pipelines) {
        const Pipeline& pipeline = archive[index];
        all.push_back({{"name", pipeline.name},
                       {"kind", name(pipeline.kind)},
                       {"base", baseJson(archive, pipeline)},
                       {"status", name(pipeline.status)}});
        addAnnotations(all.back(), pipeline);
        for (std::size_t i = 0; i < columns.size(); ++i)
            all.back()["columns"][columns[i].name] = readers[i](pipeline).text;
    }
    return print(all);
}

std::string show(const Archive& archive, const Pipeline& pipeline)
{
    Json json{{"name", pipeline.name},
              {"kind", name(pipeline.kind)},
              {"status", name(pipeline.status)},
              {"base", baseJson(archive, pipeline)},
              {"label", debugLabel(archive, pipeline)},
              {"fields", Json::object()},
              {"dynamic", Json::array()},
              {"ignored", Json::array()},
              {"overridden", Json::array()}};
    addAnnotations(json, pipeline);
    const pso::FieldValues overrides = archive.overrides(pipeline);
    for (const ListedField& listed : listFields(archive.state(pipeline))) {
        json["fields"][listed.path] = valueJson(listed);
        if (const std::string hash = shaderHash(archive, pipeline, pipeline.components[listed.slot]); !hash.empty())
            json["shader_hashes"][std::string(name(listed.slot))] = hash;
        if (listed.value.dynamic)
            json["dynamic"].push_back(listed.path);
        if (!listed.whyIgnored.empty())
            json["ignored"].push_back(listed.path);
        if (listed.field && overrides.find(listed.field->id))
            json["overridden"].push_back(listed.path);
    }
    return print(json);
}

std::string findings(std::span<const Finding> findings, std::span<const SourceFile> files)
{
    return print({{"findings", findingsJson(findings, files)}});
}

std::string diff(const Pipeline& from, const Pipeline& to, std::span<const FieldPair> differences)
{
    Json changed = Json::array();
    if (!differences.empty())
        changed.push_back({{"name", to.name}, {"fields", differencesJson(differences)}});
    const bool derivable =
        from.kind == to.kind && from.kind != PipelineKind::rayTracing && slotsNeedingRecompile(from, to).empty();
    return print(
        {{"added", Json::array()}, {"removed", Json::array()}, {"changed", changed}, {"derivable", derivable}});
}

std::string bake(const BakeReport& report, std::span<const std::string> names)
{
    Json stored = Json::array();
    for (const std::string& each : names)
        stored.push_back(report.storedNames.contains(each) ? report.storedNames.at(each) : each);
    Json divergences = Json::array();
    for (const TargetReport::Divergence& each : report.machineCode.divergences)
        divergences.push_back({{"name", each.variant},
                               {"fields", each.fields},
                               {"message", each.describe()},
                               {"split", report.machineCode.wasSplit}});
    Json failures = Json::array();
    for (const TargetReport::Failure& each : report.machineCode.failures)
        failures.push_back({{"name", each.pipeline}, {"message", each.reason}});
    Json originals = Json::array();
    std::ranges::transform(report.originals, std::back_inserter(originals), toUtf8);
    return print({{"output", toUtf8(report.output)},
                  {"target", report.target},
                  {"compiled_shaders", report.shadersCompiled},
                  {"compiled_pipelines", report.machineCode.compiled},
                  {"derivation_warnings", divergences},
                  {"derivation_unchecked", report.machineCode.whyUnchecked},
                  {"not_compiled", failures},
                  {"format", report.format},
                  {"bytes", report.fileSize},
                  {"names", stored},
                  {"pipelines", countsJson(report.pipelines)},
                  {"shaders", totalsJson(report.shaders)},
                  {"added", report.previousSize ? report.changes.added : changesBetween({}, *report.written).added},
                  {"removed", report.changes.removed},
                  {"changed", report.changes.changed},
                  {"backup", toUtf8(report.backup)},
                  {"originals", originals},
                  {"warnings", report.warnings},
                  {"notes", report.notes},
                  {"left_out", report.leftOut},
                  {"not_kept", report.losses}});
}

std::string repair(const RepairPlan& plan)
{
    return print({{"repaired", plan.repaired},
                  {"lost", plan.lost},
                  {"steps", plan.steps},
                  {"findings", findingsJson(plan.unrepaired)}});
}

std::string extracted(std::span<const std::string> files)
{
    return print({{"files", std::vector(files.begin(), files.end())}});
}

std::string explanation(const Explanation& explanation)
{
    Json verdicts = Json::array();
    for (const SlotVerdict& verdict : explanation.verdicts) {
        verdicts.push_back(
            {{"slot", name(verdict.slot)},
             {"expected", recordJson(verdict.expected)},
             {"supplied", recordJson(verdict.supplied)},
             {"code", verdict.finding ? Json(psokiln::info(explanation.findings[*verdict.finding].code).name) : Json()},
             {"fields", differencesJson(verdict.fields)}});
    }
    return print({{"loads", explanation.deserializeError.empty()},
                  {"error", explanation.deserializeError},
                  {"slots", verdicts},
                  {"findings", findingsJson(explanation.findings)},
                  {"other_files", explanation.otherFiles}});
}

std::string problems(const Archive& archive, std::span<const SharedProblem> problems)
{
    Json all = Json::array();
    for (const SharedProblem& problem : problems) {
        Json fix = Json::object();
        for (const auto& [id, value] : problem.fix)
            fix[pso::findField(id)->path] = valueJson({.field = pso::findField(id), .value = value});
        all.push_back({{"code", problem.code},
                       {"severity", name(problem.severity)},
                       {"message", problem.message},
                       {"next_step", problem.describeFix()},
                       {"offset", nullptr},
                       {"pipelines", archive.namesOf(problem.pipelines)},
                       {"field", problem.field ? Json(problem.field->path) : Json()},
                       {"fix", fix}});
    }
    return print({{"findings", all}});
}

std::string preview(const Preview& preview)
{
    Json drawn = Json::array();
    for (const Drawn each : preview.drawn)
        drawn.push_back(drawnNames[static_cast<std::size_t>(each)]);
    Json parameters = Json::array();
    for (const Parameter& each : preview.parameters)
        parameters.push_back(
            {{"kind", previewMembers[static_cast<std::size_t>(each.guess.kind)]},
             {"name", each.guess.name},
             {"type", each.typeName},
             {"guess", each.guess.source.empty() ? Json(each.guess.numbers) : Json(each.guess.source)}});
    const Scene scene = std::ranges::count(preview.drawn, Drawn::scene) > 0 ? preview.scene : Scene::own;
    return print({{"pictures", preview.captions},
                  {"drawn", drawn},
                  {"scene", sceneChoices[static_cast<std::size_t>(scene)].name},
                  {"parameters", parameters},
                  {"device", preview.device},
                  {"notes", preview.notes}});
}

} // namespace psokiln::json
