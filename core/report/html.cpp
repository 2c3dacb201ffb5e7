#include "report/render.h"

#include <QByteArray>
#include <QString>

namespace psokiln {
namespace {

constexpr std::string_view pageStyle =
    ":root{color-scheme:light dark}body{font:15px/1.5 sans-serif;max-width:60em;margin:2em auto;padding:0 1em}"
    "table{border-collapse:collapse;margin:.8em 0}th,td{text-align:left;vertical-align:top;padding:.1em 2em .1em 0}"
    "th{white-space:nowrap}td{overflow-wrap:anywhere;white-space:pre-line}.number{text-align:right;white-space:nowrap}"
    "pre{overflow-x:auto}img{max-width:100%}summary{cursor:pointer}details{margin:.3em 0}"
    "details>:not(summary){margin-left:1.5em}.name{display:inline-block;width:24em;vertical-align:top;"
    "overflow-wrap:anywhere}.bar{display:inline-block;height:.8em;margin-right:.5em;background:#4c8bd9;"
    "print-color-adjust:exact}";

std::string escaped(const std::string& text)
{
    return QString::fromStdString(text).toHtmlEscaped().toStdString();
}

/// Empty if the text is.
std::string element(std::string_view tag, const std::string& text)
{
    return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string htmlOfParts(const Report& report);

std::string htmlOf(const Report::Picture& picture)
{
    return fmt::format("<img alt=\"\" src=\"data:image/png;base64,{}\">\n",
                       QByteArrayView(picture.png).toByteArray().toBase64().toStdString());
}

std::string htmlOf(const Report::Section& section)
{
    constexpr double longestBarInEms = 14;
    Report inner;
    section.fill(inner);
    if (!section.bar)
        return element("h2", section.title) + htmlOfParts(inner);
    return fmt::format(R"(<details{}><summary><span class="name">{}</span><span class="bar" style="width:{:.1f}em">)"
                       "</span>{}</summary>\n{}</details>\n",
                       section.isOpen ? " open" : "", escaped(section.title), longestBarInEms * *section.bar,
                       escaped(section.figure), htmlOfParts(inner));
}

std::string htmlOfRecord(const Table& table, std::size_t row)
{
    std::string html = element("h3", cellText(table.columns.front(), row)) + "<table>\n";
    for (const Table::Column& column : std::span(table.columns).subspan(1)) {
        if (const std::string cell = cellText(column, row); !cell.empty())
            html += column.title.empty()
                        ? fmt::format("<tr><td colspan=\"2\">{}</td></tr>\n", escaped(cell))
                        : fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escaped(column.title), escaped(cell));
    }
    return html + "</table>\n";
}

std::string htmlOf(const Table& table)
{
    std::string html = element("h2", table.title);
    if (table.isRecords) {
        for (std::size_t row = 0; row < table.rowCount; ++row)
            html += htmlOfRecord(table, row);
        return html;
    }
    const auto addRow = [&](std::string_view tag, const auto& textOf) {
        html += "<tr>";
        for (const Table::Column& column : table.columns)
            html += fmt::format("<{0}{1}>{2}</{0}>", tag, column.type == Table::Type::text ? "" : " class=\"number\"",
                                escaped(textOf(column)));
        html += "</tr>\n";
    };
    html += "<table>\n";
    if (table.hasHeadings())
        addRow("th", std::mem_fn(&Table::Column::title));
    for (std::size_t row = 0; row < table.rowCount; ++row)
        addRow("td", [row](const Table::Column& column) { return cellText(column, row); });
    return html + "</table>\n";
}

struct PartAsHtml {
    std::string operator()(const Report::Sentence& sentence) const { return element("p", sentence.text); }
    std::string operator()(const Report::Listing& listing) const { return element("pre", listing.text); }
    std::string operator()(const Report::Member& /*member*/) const { return {}; }
    std::string operator()(const auto& part) const { return htmlOf(part); }
};

std::string htmlOfParts(const Report& report)
{
    std::string html;
    for (const std::string& complaint : report.complaints)
        html += "<p>" + element("strong", complaint) + "</p>\n";
    report.forEachPart(Form::html, [&](const Report::Part& part) { html += std::visit(PartAsHtml(), part); });
    return html;
}

} // namespace

std::string renderHtml(const Report& report)
{
    return fmt::format("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{0}</title>\n"
                       "<style>{1}</style>\n<h1>{0}</h1>\n{2}<p><small>Made by PSO Kiln " KILN_VERSION
                       ".</small></p>\n</html>\n",
                       escaped(report.title), pageStyle, htmlOfParts(report));
}

} // namespace psokiln
