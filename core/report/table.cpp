#include "report/table.h"

#include "pso/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace psokiln {
namespace {

using Json = nlohmann::ordered_json;

std::string csvCell(std::string text)
{
    const bool isNumber =
        text.size() > 1 && text.find_first_not_of("0123456789.", 1) == std::string::npos && text[0] == '-';
    if (text.find_first_of("=+-@\t\r") == 0 && !isNumber)
        text.insert(0, 1, '\'');
    return text.find_first_of("\",\r\n") == std::string::npos ? text : '"' + pso::replaced(text, "\"", "\"\"") + '"';
}

std::string cellText(const Json& value)
{
    if (value.is_primitive())
        return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
    if (value.contains("from"))
        return fmt::format("{}: {} -> {}", cellText(value["path"]), cellText(value["from"]), cellText(value["to"]));
    std::vector<std::string> parts;
    for (const auto& [name, member] : value.items())
        parts.push_back((value.is_object() ? name + '=' : "") + cellText(member));
    return fmt::format("{}", fmt::join(parts, "; "));
}

Json mainListOf(const Json& report)
{
    if (report.is_array())
        return report;
    Json list = Json::array();
    if (report.contains("removed")) {
        for (const char* change : {"added", "removed", "changed"}) {
            for (const Json& each : report[change])
                list.push_back({{"change", change},
                                {"name", each.is_string() ? each : each["name"]},
                                {"fields", each.is_string() ? Json() : each["fields"]}});
        }
    } else if (report.contains("components")) {
        for (const auto& [kind, totals] : report["components"].items())
            list.emplace_back(Json{{"kind", kind}}).update(totals);
    } else if (report.contains("fields")) {
        for (const auto& [path, value] : report["fields"].items())
            list.push_back({{"path", path}, {"value", value}});
    } else {
        list = report.value("findings", report.value("pipelines", list));
    }
    return list;
}

} // namespace

std::string alignedText(const Rows& rows, std::string_view alignments)
{
    constexpr std::size_t widestPadded = 60;
    std::vector<std::size_t> widths(alignments.size());
    for (const auto& cells : rows) {
        for (std::size_t i = 0; i < cells.size(); ++i)
            widths[i] = std::max(widths[i], std::min(cells[i].size(), widestPadded));
    }
    std::string text;
    for (const auto& cells : rows) {
        for (std::size_t i = 0; i < cells.size(); ++i)
            text += alignments[i] == 'r' ? fmt::format("{:>{}}  ", cells[i], widths[i])
                                         : fmt::format("{:<{}}  ", cells[i], widths[i]);
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string csvText(const Rows& rows)
{
    std::string text = "\xef\xbb\xbf";
    for (const auto& cells : rows) {
        for (const std::string& cell : cells)
            text += (&cell == cells.data() ? "" : ",") + csvCell(cell);
        text += '\n';
    }
    return text;
}

Rows rowsOfJson(std::string_view json)
{
    Rows rows(1);
    for (const Json& object : mainListOf(Json::parse(json))) {
        std::vector<std::string> cells;
        for (const auto& [name, value] : object.items()) {
            if (rows.size() == 1)
                rows[0].push_back(name);
            cells.push_back(cellText(value));
        }
        rows.push_back(std::move(cells));
    }
    return rows;
}

} // namespace psokiln
