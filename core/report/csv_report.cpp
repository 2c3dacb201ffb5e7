#include "report/csv_report.h"

#include "pso/text.h"
#include "query/annotation_text.h"
#include "report/json_values.h"
#include "report/table.h"

#include <fmt/format.h>

namespace psokiln::csv {
namespace {

using Cells = std::vector<std::string>;

std::string listCell(const auto& items, const auto& textOf)
{
    Cells parts;
    std::ranges::transform(items, std::back_inserter(parts), textOf);
    return fmt::format("{}", fmt::join(parts, "; "));
}

/// Spelled as in JSON, but without quotes.
std::string valueCell(const ListedField& listed)
{
    const json::Json value = json::valueJson(listed);
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

std::string differencesCell(std::span<const FieldPair> differences)
{
    return listCell(differences, [](const FieldPair& pair) {
        return fmt::format("{}: {} -> {}", pair.to.path, valueCell(pair.from), valueCell(pair.to));
    });
}

Cells neighbourCells(const Archive& shipped, const Neighbour& it)
{
    return {it.pipeline == noPipeline ? "" : shipped[it.pipeline].name, std::string(name(it.verdict)),
            differencesCell(it.fields),
            listCell(it.variant, [](const Setting& setting) { return setting.field->path + '=' + setting.value; })};
}

} // namespace

std::string info(const Sharing& sharing)
{
    Rows rows{{"kind", "unique", "references", "bytes", "unshared_bytes"}};
    for (int number = 0; number < static_cast<int>(ComponentKind::overrides); ++number) {
        const auto kind = static_cast<ComponentKind>(number);
        const SharingTotals totals = sharing.totals(kind);
        rows.push_back({std::string(name(kind)), std::to_string(totals.unique), std::to_string(totals.references),
                        std::to_string(totals.bytes), std::to_string(totals.unsharedBytes)});
    }
    return csvText(rows);
}

std::string list(const Archive& archive, std::span<const PipelineIndex> pipelines)
{
    Rows rows{{"name", "kind", "base", "status"}};
    const std::vector<MeasureKind> measures = measuresIn(archive);
    const std::vector tags =
        archive.knownTags.empty() ? std::vector<TagKind>() : std::vector{TagKind::material, TagKind::vertexFactory};
    for (const MeasureKind kind : measures)
        rows[0].emplace_back(measureKinds[kind].name);
    for (const TagKind kind : tags)
        rows[0].emplace_back(tagKinds[kind].name);
    for (const PipelineIndex index : pipelines) {
        const Pipeline& pipeline = archive[index];
        Cells& cells = rows.emplace_back(Cells{pipeline.name, std::string(name(pipeline.kind)),
                                               pipeline.isVariant() ? archive[pipeline.base].name : "",
                                               std::string(name(pipeline.status))});
        for (const MeasureKind kind : measures)
            cells.push_back(pipeline.measure(kind) ? pso::replaced(measureText(kind, *pipeline.measure(kind)), ",", "")
                                                   : "");
        for (const TagKind kind : tags)
            cells.push_back(listCell(tagsOf(pipeline, kind), std::identity()));
    }
    return csvText(rows);
}

std::string show(const Archive& archive, const Pipeline& pipeline)
{
    Rows rows{Cells{"path", "value"}};
    for (const ListedField& listed : listFields(archive.state(pipeline)))
        rows.push_back({listed.path, valueCell(listed)});
    return csvText(rows);
}

std::string findings(std::span<const Finding> findings, std::span<const SourceFile> files)
{
    Rows rows{
        {"code", "severity", "message", "next_step", "file", "offset", "size", "expected", "actual", "pipelines"}};
    for (const Finding& finding : findings) {
        const auto& place = finding.place;
        rows.push_back({std::string(psokiln::info(finding.code).name), std::string(name(finding.severity())),
                        finding.message, std::string(finding.nextStep()),
                        place && place->file < files.size() ? toUtf8(files[place->file].path) : "",
                        place ? std::to_string(place->offset) : "", place ? std::to_string(place->size) : "",
                        finding.expected, finding.actual, listCell(finding.pipelines, std::identity())});
    }
    return csvText(rows);
}

std::string problems(const Archive& archive, std::span<const SharedProblem> problems)
{
    const auto assignment = [](const pso::FieldValues::Entry& fix) {
        const Field* field = pso::findField(fix.id);
        return field->path + '=' + valueCell({.field = field, .value = fix.value});
    };
    Rows rows{{"code", "severity", "message", "next_step", "offset", "pipelines", "field", "fix"}};
    for (const SharedProblem& problem : problems)
        rows.push_back({std::string(problem.code), std::string(name(problem.severity)), problem.message,
                        problem.describeFix(), "", listCell(archive.namesOf(problem.pipelines), std::identity()),
                        problem.field ? problem.field->path : "", listCell(problem.fix, assignment)});
    return csvText(rows);
}

std::string diff(const Pipeline& to, std::span<const FieldPair> differences)
{
    Rows rows{{"change", "name", "fields"}};
    if (!differences.empty())
        rows.push_back({"changed", to.name, differencesCell(differences)});
    return csvText(rows);
}

std::string diff(const Archive& from, const Archive& to, const ArchiveDiff& diff)
{
    Rows rows{{"change", "name", "fields"}};
    for (const PipelineIndex added : diff.added)
        rows.push_back({"added", to[added].name, ""});
    for (const PipelineIndex removed : diff.removed)
        rows.push_back({"removed", from[removed].name, ""});
    for (const ArchiveDiff::Change& change : diff.changed)
        rows.push_back({"changed", to[change.to].name, differencesCell(change.fields)});
    return csvText(rows);
}

std::string nearest(const Archive& shipped, std::span<const Neighbour> neighbours)
{
    Rows rows{{"name", "verdict", "fields", "variant"}};
    for (const Neighbour& neighbour : neighbours)
        rows.push_back(neighbourCells(shipped, neighbour));
    return csvText(rows);
}

std::string coverage(const Archive& shipped, const Archive& capture, const Coverage& coverage)
{
    Rows rows{{"name", "closest", "verdict", "fields", "variant"}};
    for (PipelineIndex i = 0; i < capture.size(); ++i) {
        Cells& cells = rows.emplace_back(neighbourCells(shipped, coverage.closest[i]));
        cells.insert(cells.begin(), capture[i].name);
    }
    return csvText(rows);
}

} // namespace psokiln::csv
