#include "operations/causes.h"

#include "analysis/cause_text.h"
#include "analysis/costs.h"
#include "base/wording.h"
#include "device/replay.h"
#include "query/annotation_text.h"
#include "query/query.h"

#include <set>

namespace psokiln::operations {
namespace {

constexpr std::size_t mostInBrief = 3;

/// Some of an archive's pipelines, with what it takes to rank them.
struct CauseScope {
    std::shared_ptr<const Archive> archive;
    std::shared_ptr<const CauseAnalysis> analysis;
    std::vector<PipelineIndex> pipelines;
};

std::string conclusion(const CauseScope& scope, const CauseRanking& ranking, std::span<const std::string> axes,
                       std::uint64_t saving)
{
    if (axes.empty())
        return fmt::format("No single cause multiplies the {}.", counted(ranking.total, "distinct pipeline"));
    const std::vector<std::string> titles = mapped(axes, titleOfAxis);
    return fmt::format("Cutting {} would save {} of the distinct pipelines{}.", listed(titles, titles.size()),
                       describeSaving(saving, ranking.total),
                       ranking.microseconds
                           ? fmt::format(", and {} of their {} of compile time",
                                         duration(scope.analysis->jointTimeSaving(scope.pipelines, axes)),
                                         duration(*ranking.microseconds))
                           : "");
}

Table causesForPrograms(const std::shared_ptr<const Archive>& archive, const CauseRanking& ranking)
{
    constexpr std::size_t mostValues = 100;
    const auto valuesOf = [archive](const Cause& cause) {
        Json values = Json::array();
        for (const ColumnValue& value : describeValues(*archive, cause, mostValues))
            values.push_back({{"value", value.text}, {"pipelines", cause.values[values.size()].pipelines}});
        return values;
    };
    TableOf table("causes", ranking.causes);
    table.data("axis", &Cause::axis)
        .data("saves", &Cause::saves)
        .data("values", Form::json, valuesOf)
        .data("value_count", [](const Cause& it) { return it.values.size(); })
        .data("advice", [archive](const Cause& it) { return adviceOn(it.axis, *archive); });
    if (ranking.microseconds)
        table.data("saves_ms", Form::json, [](const Cause& it) { return milliseconds(it.savesMicroseconds); })
            .data("saves_ms", Form::csv,
                  [](const Cause& it) { return measureText(MeasureKind::compileTime, it.savesMicroseconds); });
    return table;
}

Table causesInBrief(const std::shared_ptr<const Archive>& archive, const std::shared_ptr<const CauseRanking>& ranking)
{
    const auto valuesOf = [archive, ranking](const Cause* cause) {
        auto values = mapped(describeValues(*archive, *cause, mostInBrief),
                             [](const ColumnValue& value) { return fmt::format("{:.32}", value.label); });
        if (cause->values.size() > mostInBrief)
            values.push_back(grouped(cause->values.size() - mostInBrief) + " more");
        return joined(values, " | ");
    };
    TableOf table("", ranking->significant());
    table.mostInText = 25;
    table.shown("Saves", &Cause::saves, Table::Type::count);
    if (ranking->microseconds)
        table.shown("Time", &Cause::savesMicroseconds, Table::Type::microseconds);
    return table.shown("Axis", &Cause::axis).shown("Values", valuesOf);
}

void addValues(Report& report, const Archive& archive, const Cause& cause)
{
    constexpr std::size_t mostValues = 10;
    struct Row {
        std::string value;
        std::uint64_t pipelines;
        std::string example;
    };
    std::vector<Row> rows;
    for (const ColumnValue& value : describeValues(archive, cause, mostValues)) {
        const Cause::Value& use = cause.values[rows.size()];
        rows.push_back(
            {value.label, use.pipelines, headingColumn(archive).valueOf(archive, archive[use.example]).label});
    }
    report.say(std::string(adviceOn(cause.axis, archive)));
    report.add(TableOf("", std::move(rows))
                   .shown("Value", &Row::value)
                   .shown("Pipelines", &Row::pipelines, Table::Type::count)
                   .shown("For example", &Row::example));
    if (cause.values.size() > mostValues)
        report.say("And {} more.", grouped(cause.values.size() - mostValues));
}

void addRanking(Report& report, const CauseScope& scope, const CauseRanking& ranking, std::size_t most,
                std::size_t opened)
{
    const std::vector<const Cause*> causes = ranking.significant(most);
    report.say(causes.empty() ? "No single cause multiplies these." : "");
    for (std::size_t place = 0; const Cause* cause : causes)
        report.add(Report::Section{
            .fill = [archive = scope.archive, cause = *cause](Report& inner) { addValues(inner, *archive, cause); },
            .title = titleOfAxis(cause->axis),
            .bar = static_cast<double>(cause->saves) / static_cast<double>(causes[0]->saves),
            .figure = "saves " + describeSaving(cause->saves, ranking.total) +
                      (ranking.microseconds ? ", and " + duration(cause->savesMicroseconds) : ""),
            .isOpen = place++ < opened});
}

/// The largest groups by the first column, each with its causes and with the same by the next column.
void addGroups(Report& report, const CauseScope& scope, const std::vector<Column>& columns)
{
    constexpr std::size_t mostGroups = 12;
    constexpr std::size_t mostCauses = 5;
    if (columns.empty())
        return;
    const Partition partition(*scope.archive, columns.front(), scope.pipelines);
    std::vector<std::uint32_t> order = partition.members.longestFirst();
    std::erase_if(order, [&](std::uint32_t each) { return partition.members[each].size() < 2; });
    order.resize(std::min(order.size(), mostGroups));
    for (const std::uint32_t group : order) {
        const std::span<const PipelineIndex> members = partition.members[group];
        const auto fill = [part = CauseScope{scope.archive, scope.analysis, {members.begin(), members.end()}},
                           rest = std::vector(columns.begin() + 1, columns.end())](Report& inner) {
            addRanking(inner, part, part.analysis->rank(part.pipelines), mostCauses, 0);
            addGroups(inner, part, rest);
        };
        const std::string& label = partition.values[group].label;
        report.add(Report::Section{fill, fmt::format("{}: {}", columns.front().title, label.empty() ? "none" : label),
                                   static_cast<double>(members.size()) / static_cast<double>(scope.pipelines.size()),
                                   counted(members.size(), "pipeline")});
    }
}

void addCausesInFull(Report& report, const CauseScope& scope, const std::shared_ptr<const CauseRanking>& ranking)
{
    const auto addAll = [scope, ranking](Report& inner) {
        inner.say("A cause saves the pipelines that differ from another in nothing else. Savings overlap, so they do "
                  "not add up.");
        addRanking(inner, scope, *ranking, 25, mostInBrief);
    };
    const auto addOwners = [scope](Report& inner) {
        addGroups(inner, scope, {ownerColumn(*scope.archive), passColumn(*scope.archive)});
    };
    report.add(Report::Section{addAll, "Causes"}, Form::html);
    report.add(Report::Section{addOwners, "Where they are"}, Form::html);
}

/// What each define does to the code, and what it adds to each stage.
Result<> addKeywords(Report& report, const CauseScope& scope, Job& job)
{
    const Archive& archive = *scope.archive;
    const MachineTarget* target = machineTargetOf(archive);
    const std::vector<KeywordUse> uses = keywordUses(archive, scope.pipelines);
    KILN_TRY(std::vector<KeywordCost> costs, keywordCosts(archive, scope.pipelines, target, job));
    std::erase_if(costs, [](const KeywordCost& it) { return !it.stage; });
    TableOf added("keyword_costs", std::move(costs));
    added.title = fmt::format("What each keyword adds, in {}", target ? "machine code" : "bytecode");
    added.column("keyword", "Keyword", &KeywordCost::keyword).column("stage", "Stage", [](const KeywordCost& it) {
        return name(*it.stage);
    });
    for (const CostKind kind : filtered(allCostKinds, [target](CostKind it) { return isReported(it, target); })) {
        added
            .data(std::string(costKinds[kind].name),
                  [kind](const KeywordCost& it) { return it.adds[kind] ? Json(*it.adds[kind]) : Json(); })
            .shown(
                std::string(costKinds[kind].label), [kind](const KeywordCost& it) { return it.describe(kind); },
                Table::Type::figure);
    }
    report.add(added, forPeople | Form::json);
    for (const KeywordUse& use : uses)
        report.say(use.describe(archive));
    report.add(TableOf("keywords", uses)
                   .data("name", &KeywordUse::name)
                   .data("changes_code", [in = scope.archive](const KeywordUse& it) { return it.changesCode(*in); })
                   .data("as_constant",
                         [in = scope.archive](const KeywordUse& it) {
                             const auto saving = it.savingAsConstant(*in);
                             return saving ? Json{{"shaders", saving->shaders}, {"bytes", saving->bytes}} : Json();
                         }),
               Form::json);
    return {};
}

} // namespace

Result<Report> causes(Project project, const CausesOptions& options, Job& job)
{
    KILN_TRY(auto pipelines, options.pipelines ? *options.pipelines : Query::select(project.archive(), options.where));
    if (options.replays) {
        KILN_TRY(const Replay created, psokiln::replay(project.archive(), pipelines, job));
        project = project.withMeasures(created.compileTimes(project.archive()));
    }
    const Archive& archive = project.archive();
    KILN_TRY(CauseAnalysis analysis, CauseAnalysis::of(archive, options.comparison, job));
    if (!options.pipelines) // The window offers only axes that exist, but an edit may since have taken one away.
        KILN_CHECK(analysis.requireAxes(options.together));
    const CauseScope scope{project.sharedArchive(), std::make_shared<CauseAnalysis>(std::move(analysis)),
                           std::move(pipelines)};
    const auto ranking = std::make_shared<const CauseRanking>(scope.analysis->rank(scope.pipelines));
    std::vector<std::string> axes = options.together;
    for (const Cause* cause : ranking->significant(axes.empty() ? mostInBrief : 0)) {
        if (cause->saves > 0)
            axes.push_back(cause->axis);
    }
    const std::uint64_t saving = scope.analysis->jointSaving(scope.pipelines, axes);

    Report report("What multiplies the pipelines");
    const std::vector<std::string> files = mapped(archive.files, &SourceFile::name);
    report.say(fmt::format("{}{}, of which {} distinct{}.", files.empty() ? "" : listed(files) + ": ",
                           counted(scope.pipelines.size(), "pipeline"), counted(ranking->total, "is", "are"),
                           options.where.empty() ? "" : ", in " + options.where),
               Form::html);
    report.add(causesInBrief(scope.archive, ranking), Form::text);
    std::set<std::string_view> given; // Keywords all have the same advice.
    for (const Cause* cause : ranking->significant(mostInBrief)) {
        if (cause->saves > 0 && given.insert(adviceOn(cause->axis, archive)).second)
            report.add(
                Report::Listing{fmt::format("{}: {}\n", titleOfAxis(cause->axis), adviceOn(cause->axis, archive))},
                Form::text);
    }
    report.say(conclusion(scope, *ranking, axes, saving));
    addCausesInFull(report, scope, ranking);
    report.set("total", ranking->total);
    report.set("pipelines", scope.pipelines.size());
    report.add(causesForPrograms(scope.archive, *ranking));
    report.set("together", {{"axes", axes}, {"saves", saving}});
    if (archive.capabilities().hasDefines)
        KILN_CHECK(addKeywords(report, scope, job));
    report.noteDamage(archive);
    return report;
}

} // namespace psokiln::operations
