#include "report/cause_report.h"

#include "analysis/cause_text.h"
#include "base/wording.h"
#include "query/annotation_text.h"
#include "report/html_page.h"
#include "report/json_values.h"
#include "report/table.h"

#include <fmt/format.h>

namespace psokiln {
namespace {

constexpr std::size_t mostInBrief = 3;

std::vector<std::string> jointAxes(const CauseReport& report)
{
    std::vector<std::string> axes = report.together;
    for (const Cause* cause : report.ranking.telling(axes.empty() ? mostInBrief : 0))
        axes.push_back(cause->axis);
    return axes;
}

std::string conclusion(const CauseReport& report)
{
    const std::vector<std::string> axes = jointAxes(report);
    if (axes.empty())
        return fmt::format("No single cause multiplies the {}.", counted(report.ranking.total, "distinct pipeline"));
    std::vector<std::string> titles(axes.size());
    std::ranges::transform(axes, titles.begin(), titleOfAxis);
    const auto& time = report.ranking.microseconds;
    return fmt::format("Cutting {} would save {} of the distinct pipelines{}.", listed(titles, titles.size()),
                       describeSaving(report.analysis.jointSaving(report.pipelines, axes), report.ranking.total),
                       time ? fmt::format(", and {} of their {} of compile time",
                                          duration(report.analysis.jointTimeSaving(report.pipelines, axes)),
                                          duration(*time))
                            : "");
}

std::string barHtml(std::string_view name, std::uint64_t amount, std::uint64_t greatest, std::string_view figure)
{
    constexpr double longestBar = 14; // In ems.
    return fmt::format(R"(<span class="name">{}</span><span class="bar" style="width:{:.1f}em"></span>{})",
                       escaped(name), longestBar * static_cast<double>(amount) / static_cast<double>(greatest), figure);
}

std::string causeHtml(const Archive& archive, const Cause& cause)
{
    constexpr std::size_t mostValues = 10;
    std::string html = fmt::format("<p>{}</p>\n<table><tr><th>Value</th><th>Pipelines</th><th>For example</th></tr>\n",
                                   adviceOn(cause.axis));
    for (std::size_t i = 0; const ColumnValue& value : describeValues(archive, cause, mostValues)) {
        const Cause::Value& use = cause.values[i++];
        html +=
            fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", escaped(value.label), grouped(use.pipelines),
                        escaped(headingColumn(archive).valueOf(archive, archive[use.example]).label));
    }
    if (cause.values.size() > mostValues)
        html += fmt::format("<tr><td>and {} more</td></tr>\n", grouped(cause.values.size() - mostValues));
    return html + "</table>\n";
}

std::string rankingHtml(const Archive& archive, const CauseRanking& ranking, std::size_t most, std::size_t opened)
{
    const std::vector<const Cause*> causes = ranking.telling(most);
    std::string html = causes.empty() ? "<p>No single cause multiplies these.</p>\n" : "";
    for (std::size_t i = 0; i < causes.size(); ++i)
        html +=
            fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", i < opened ? " open" : "",
                        barHtml(titleOfAxis(causes[i]->axis), causes[i]->saves, causes[0]->saves,
                                "saves " + describeSaving(causes[i]->saves, ranking.total) +
                                    (ranking.microseconds ? ", and " + duration(causes[i]->savesMicroseconds) : "")),
                        causeHtml(archive, *causes[i]));
    return html;
}

/// The largest groups by the first column, each with its causes and with the same by the next column.
std::string groupsHtml(const CauseReport& report, std::span<const PipelineIndex> pipelines,
                       std::span<const Column> columns)
{
    constexpr std::size_t mostGroups = 12;
    constexpr std::size_t mostCauses = 5;
    if (columns.empty())
        return {};
    const Partition partition(report.archive, columns.front(), pipelines);
    std::vector<std::uint32_t> order = partition.members.longestFirst();
    std::erase_if(order, [&](std::uint32_t each) { return partition.members[each].size() < 2; });
    order.resize(std::min(order.size(), mostGroups));
    std::string html;
    for (const std::uint32_t group : order) {
        const std::span<const PipelineIndex> members = partition.members[group];
        const std::string& label = partition.values[group].label;
        html += fmt::format("<details><summary>{}</summary>\n{}{}</details>\n",
                            barHtml(fmt::format("{}: {}", columns.front().title, label.empty() ? "none" : label),
                                    members.size(), pipelines.size(), counted(members.size(), "pipeline")),
                            rankingHtml(report.archive, report.analysis.rank(members), mostCauses, 0),
                            groupsHtml(report, members, columns.subspan(1)));
    }
    return html;
}

} // namespace

std::string CauseReport::text() const
{
    constexpr std::size_t mostRows = 25;
    const std::vector<const Cause*> causes = ranking.telling();
    Rows table{{"Saves", "Time", "Axis", "Values"}};
    for (const Cause* cause : ranking.telling(mostRows)) {
        std::vector<std::string> values(cause->values.size());
        std::ranges::transform(describeValues(archive, *cause, mostInBrief), values.begin(),
                               [](const ColumnValue& it) { return fmt::format("{:.32}", it.label); });
        values.resize(std::min(values.size(), mostInBrief));
        table.push_back({grouped(cause->saves), duration(cause->savesMicroseconds), cause->axis,
                         fmt::format("{}{}", fmt::join(values, " | "),
                                     cause->values.size() > mostInBrief
                                         ? fmt::format(" | {} more", grouped(cause->values.size() - mostInBrief))
                                         : "")});
    }
    if (!ranking.microseconds)
        std::ranges::for_each(table, [](std::vector<std::string>& row) { row.erase(row.begin() + 1); });
    std::string text = causes.empty() ? "" : alignedText(table, ranking.microseconds ? "rrll" : "rll");
    if (causes.size() > mostRows)
        text += fmt::format("{} save less. --json lists them all.\n", counted(causes.size() - mostRows, "other cause"));
    for (const Cause* cause : ranking.telling(mostInBrief))
        text += fmt::format("\n{}: {}\n", titleOfAxis(cause->axis), adviceOn(cause->axis));
    return text + (causes.empty() ? "" : "\n") + conclusion(*this) + '\n';
}

std::string CauseReport::json() const
{
    constexpr std::size_t mostValues = 100;
    json::Json causes = json::Json::array();
    for (const Cause& cause : ranking.causes) {
        json::Json values = json::Json::array();
        for (const ColumnValue& value : describeValues(archive, cause, mostValues))
            values.push_back({{"value", value.text}, {"pipelines", cause.values[values.size()].pipelines}});
        causes.push_back({{"axis", cause.axis},
                          {"saves", cause.saves},
                          {"values", values},
                          {"value_count", cause.values.size()},
                          {"advice", adviceOn(cause.axis)}});
        if (ranking.microseconds)
            causes.back()["saves_ms"] = milliseconds(cause.savesMicroseconds);
    }
    const std::vector<std::string> axes = jointAxes(*this);
    return json::print({{"total", ranking.total},
                        {"pipelines", pipelines.size()},
                        {"causes", causes},
                        {"together", {{"axes", axes}, {"saves", analysis.jointSaving(pipelines, axes)}}}});
}

std::string CauseReport::csv() const
{
    Rows rows{{"axis", "saves", "value_count", "advice"}};
    if (ranking.microseconds)
        rows[0].emplace_back("saves_ms");
    for (const Cause& cause : ranking.causes) {
        rows.push_back({cause.axis, std::to_string(cause.saves), std::to_string(cause.values.size()),
                        std::string(adviceOn(cause.axis))});
        if (ranking.microseconds)
            rows.back().push_back(measureText(MeasureKind::compileTime, cause.savesMicroseconds));
    }
    return csvText(rows);
}

std::string CauseReport::html() const
{
    constexpr std::size_t mostCauses = 25;
    std::vector<std::string> files(archive.files.size());
    std::ranges::transform(archive.files, files.begin(), [](const SourceFile& file) { return fileName(file.path); });
    const std::array columns{ownerColumn(archive), passColumn(archive)};
    return fmt::format("{}<p>{}{}, of which {} distinct{}.</p>\n<p><b>{}</b></p>\n<h2>Causes</h2>\n"
                       "<p>A cause saves the pipelines that differ from another in nothing else. Savings overlap, so "
                       "they do not add up.</p>\n"
                       "{}<h2>Where they are</h2>\n{}<p><small>Made by PSO Kiln " KILN_VERSION
                       ".</small></p>\n</html>\n",
                       htmlStart("What multiplies the pipelines"), files.empty() ? "" : escaped(listed(files)) + ": ",
                       counted(pipelines.size(), "pipeline"), counted(ranking.total, "is", "are"),
                       scope.empty() ? "" : ", in " + escaped(scope), escaped(conclusion(*this)),
                       rankingHtml(archive, ranking, mostCauses, mostInBrief), groupsHtml(*this, pipelines, columns));
}

} // namespace psokiln
