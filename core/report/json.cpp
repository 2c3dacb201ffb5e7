#include "report/render.h"

namespace psokiln {
namespace {

Json& memberAt(Json& object, const std::string& key)
{
    const std::size_t slash = key.find('/');
    return key.empty()                  ? object
           : slash == std::string::npos ? object[key]
                                        : object[key.substr(0, slash)][key.substr(slash + 1)];
}

Json jsonOfRow(std::span<const Table::Column> columns, std::size_t row)
{
    Json object = Json::object();
    for (const Table::Column& column : columns) {
        if (Json cell = column.cell(row); !cell.is_discarded())
            memberAt(object, column.key) = std::move(cell);
    }
    return object;
}

Json jsonOfTable(const Table& table)
{
    const std::span columns(table.columns);
    Json rows = table.isKeyed ? Json::object() : Json::array();
    for (std::size_t row = 0; row < table.rowCount; ++row) {
        if (table.isKeyed)
            rows[plainText(columns[0].cell(row))] =
                columns.size() == 2 ? columns[1].cell(row) : jsonOfRow(columns.subspan(1), row);
        else
            rows.push_back(jsonOfRow(columns, row));
    }
    return rows;
}

} // namespace

std::string renderJson(const Report& report)
{
    Json document = Json::object();
    report.forEachPart(Form::json, [&](const Report::Part& part) {
        if (const auto* member = std::get_if<Report::Member>(&part))
            memberAt(document, member->key) = member->value;
        else if (const auto* table = std::get_if<Table>(&part))
            memberAt(document, table->key) = jsonOfTable(*table);
    });
    return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace psokiln
