#include "pso/text.h"

#include "base/wording.h"
#include "report/render.h"

#include <fmt/compile.h>

namespace psokiln {
namespace {

class TextWriter {
public:
    void write(const Report& report)
    {
        for (const std::string& complaint : report.complaints)
            startPart(Spacing::apart) += complaint + '\n';
        report.forEachPart(Form::text, [this](const Report::Part& part) { std::visit(*this, part); });
    }
    std::string take() { return std::move(m_text); }

    void operator()(const Report::Sentence& sentence) { startPart(Spacing::close) += sentence.text + '\n'; }
    void operator()(const Report::Listing& listing) { startPart(Spacing::apart) += listing.text; }
    void operator()(const Report::Picture& /*picture*/) {}
    void operator()(const Report::Member& /*member*/) {}

    void operator()(const Report::Section& section)
    {
        startPart(Spacing::apart) += section.title + '\n';
        m_last = Spacing::close;
        Report inner;
        section.fill(inner);
        write(inner);
    }

    void operator()(const Table& table)
    {
        startPart(!table.title.empty() || (table.hasHeadings() && !table.isRecords) ? Spacing::apart : Spacing::close);
        m_text += table.title.empty() ? "" : table.title + '\n';
        const std::size_t rows = std::min(table.rowCount, table.mostInText);
        if (table.isRecords)
            writeRecords(table, rows);
        else
            writeRows(table, rows);
        if (rows < table.rowCount)
            m_text += fmt::format("And {}, which --json lists.\n", counted(table.rowCount - rows, "more", "more"));
    }

private:
    /// A part that stands apart has an empty line before and after it.
    enum class Spacing : std::uint8_t { close, apart };

    std::string& startPart(Spacing spacing)
    {
        if ((std::exchange(m_last, spacing) == Spacing::apart || spacing == Spacing::apart) && !m_text.empty())
            m_text += '\n';
        return m_text;
    }

    void writeRecords(const Table& table, std::size_t rows)
    {
        for (std::size_t row = 0; row < rows; ++row) {
            m_text += cellText(table.columns.front(), row) + '\n';
            for (const Table::Column& column : std::span(table.columns).subspan(1)) {
                if (const std::string cell = cellText(column, row); !cell.empty())
                    m_text += fmt::format("  {}{}{}\n", column.title, column.title.empty() ? "" : ": ",
                                          pso::replaced(cell, "\n", "\n  "));
            }
        }
    }

    void writeRows(const Table& table, std::size_t rows)
    {
        constexpr std::size_t widestPadded = 60;
        Rows columns;
        std::vector<std::size_t> widths;
        for (const Table::Column& column : table.columns) {
            std::vector<std::string>& cells = columns.emplace_back(1, column.title);
            cells.reserve(rows + 1);
            for (std::size_t row = 0; row < rows; ++row)
                cells.push_back(cellText(column, row));
            widths.push_back(std::min(std::ranges::max_element(cells, {}, &std::string::size)->size(), widestPadded));
        }
        for (std::size_t row = table.hasHeadings() ? 0 : 1; row <= rows; ++row) {
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (table.columns[i].type == Table::Type::text)
                    fmt::format_to(std::back_inserter(m_text), FMT_COMPILE("{:<{}}  "), columns[i][row], widths[i]);
                else
                    fmt::format_to(std::back_inserter(m_text), FMT_COMPILE("{:>{}}  "), columns[i][row], widths[i]);
            }
            m_text.erase(m_text.find_last_not_of(' ') + 1);
            m_text += '\n';
        }
    }

    std::string m_text;
    Spacing m_last = Spacing::close;
};

} // namespace

std::string renderText(const Report& report)
{
    TextWriter writer;
    writer.write(report);
    return writer.take();
}

} // namespace psokiln
