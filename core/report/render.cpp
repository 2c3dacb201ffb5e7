#include "report/render.h"

#include "base/wording.h"

namespace psokiln {

std::string render(const Report& report, Form form)
{
    switch (form) {
    case Form::html: return renderHtml(report);
    case Form::json: return renderJson(report);
    case Form::csv: return renderCsv(report);
    default: return renderText(report);
    }
}

Form formOfFile(const Path& path)
{
    const std::string extension = extensionOf(path);
    return extension == ".json"  ? Form::json
           : extension == ".csv" ? Form::csv
           : extension == ".txt" ? Form::text
                                 : Form::html;
}

std::string cellText(const Table::Column& column, std::size_t row)
{
    Json cell = column.cell(row);
    if (cell.is_string())
        return std::move(cell.get_ref<std::string&>());
    switch (cell.is_number() ? column.type : Table::Type::text) {
    case Table::Type::count: return grouped(cell);
    case Table::Type::bytes: return byteSize(cell);
    case Table::Type::microseconds: return duration(cell);
    default: return plainText(cell);
    }
}

} // namespace psokiln
