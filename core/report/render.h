#pragma once

#include "report/report.h"

/// Each form is written once, and knows no operation.
namespace psokiln {

std::string renderText(const Report& report);
/// A page that stands alone: it refers to no other file, and has no script.
std::string renderHtml(const Report& report);
std::string renderJson(const Report& report);
/// The report's first table or, if it has none, its members.
std::string renderCsv(const Report& report);

std::string render(const Report& report, Form form);
/// Gives HTML unless the extension is .json, .csv or .txt.
Form formOfFile(const Path& path);

/// A cell as people read it.
std::string cellText(const Table::Column& column, std::size_t row);

using Rows = std::vector<std::vector<std::string>>;
/// RFC 4180, with a byte order mark so that Excel takes it as UTF-8. A cell that a spreadsheet would run as a
/// formula gets an apostrophe in front.
std::string csvText(const Rows& rows);
/// The same without the mark. With tabs, it pastes into a spreadsheet.
std::string separatedText(const Rows& rows, char separator);
/// A value as CSV spells it: without quotes, and with semicolons between the items of a list.
std::string plainText(const Json& value);

} // namespace psokiln
