#include "report/report.h"

namespace psokiln {

void Report::say(std::string sentence, Form forms)
{
    if (!sentence.empty())
        add(Sentence{std::move(sentence)}, forms);
}

void Report::add(Part part, Form forms)
{
    m_parts.emplace_back(std::move(part), forms);
}

void Report::noteDamage(const Archive& input)
{
    if (!anyErrors(input.findings))
        return;
    complaints.push_back(input.findings.front().message + " \"verify\" says more.");
    foundSomething = true;
}

void Report::forEachPart(Form form, const std::function<void(const Part&)>& visit) const
{
    for (const auto& [part, forms] : m_parts) {
        if (!includes(forms, form))
            continue;
        if (const Section* section = std::get_if<Section>(&part); section && section->title.empty()) {
            Report inner;
            section->fill(inner);
            inner.forEachPart(form, visit);
        } else if (const Table* whole = std::get_if<Table>(&part)) {
            Table table = *whole;
            std::erase_if(table.columns, [&](const Table::Column& it) { return !includes(it.forms, form); });
            if (!table.columns.empty() && (table.rowCount > 0 || includes(forPrograms, form)))
                visit(std::move(table));
        } else {
            visit(part);
        }
    }
}

} // namespace psokiln
