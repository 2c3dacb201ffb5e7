#include "base/wording.h"
#include "pso/text.h"
#include "report/render.h"

namespace psokiln {
namespace {

std::string csvCell(std::string text, char separator)
{
    const bool isNumber =
        text.size() > 1 && text.find_first_not_of("0123456789.", 1) == std::string::npos && text[0] == '-';
    if (text.find_first_of("=+-@\t\r") == 0 && !isNumber)
        text.insert(0, 1, '\'');
    return text.find_first_of(std::string{'"', '\r', '\n', separator}) == std::string::npos
               ? text
               : '"' + pso::replaced(text, "\"", "\"\"") + '"';
}

Rows rowsOf(const Table& table)
{
    Rows rows(table.rowCount + 1);
    for (const Table::Column& column : table.columns) {
        rows[0].push_back(column.key.substr(column.key.find('/') + 1));
        for (std::size_t row = 0; row < table.rowCount; ++row)
            rows[row + 1].push_back(plainText(column.cell(row)));
    }
    return rows;
}

} // namespace

std::string plainText(const Json& value)
{
    if (value.is_string())
        return value;
    if (!value.is_structured())
        return value.is_null() || value.is_discarded() ? "" : value.dump();
    std::vector<std::string> items;
    for (const auto& [key, item] : value.items())
        items.push_back((value.is_object() ? key + '=' : "") +
                        (item.is_object() ? '(' + plainText(item) + ')' : plainText(item)));
    return joined(items, "; ");
}

std::string separatedText(const Rows& rows, char separator)
{
    std::string text;
    for (const auto& cells : rows) {
        for (const std::string& cell : cells)
            text.append(&cell == cells.data() ? 0 : 1, separator).append(csvCell(cell, separator));
        text += '\n';
    }
    return text;
}

std::string csvText(const Rows& rows)
{
    return "\xef\xbb\xbf" + separatedText(rows, ',');
}

std::string renderCsv(const Report& report)
{
    Rows members{std::vector<std::string>{"member", "value"}};
    Rows firstTable;
    report.forEachPart(Form::csv, [&](const Report::Part& part) {
        if (const auto* member = std::get_if<Report::Member>(&part))
            members.push_back({member->key, plainText(member->value)});
        else if (const auto* table = std::get_if<Table>(&part); table && firstTable.empty())
            firstTable = rowsOf(*table);
    });
    return csvText(firstTable.empty() ? members : firstTable);
}

} // namespace psokiln
