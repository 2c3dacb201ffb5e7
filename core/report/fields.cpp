#include "report/fields.h"

#include "report/render.h"

namespace psokiln {

Json textOrNull(std::string text)
{
    return text.empty() ? Json() : Json(std::move(text));
}

Json valueJson(const ListedField& listed)
{
    if (listed.value.isAbsent())
        return nullptr;
    std::string text = listed.text();
    const FieldType type = listed.field ? listed.field->type : FieldType::text;
    if (listed.value.isFixed() && type == FieldType::mask)
        return listed.value.bits;
    const bool isScalarExtra = !listed.field && !text.starts_with('[') && !text.starts_with('{');
    if (isScalarExtra || type == FieldType::boolean || type == FieldType::integer || type == FieldType::real) {
        if (Json parsed = Json::parse(text, nullptr, false); !parsed.is_discarded())
            return parsed;
    }
    return text;
}

Json differencesJson(std::span<const FieldPair> differences)
{
    Json fields = Json::array();
    for (const FieldPair& pair : differences)
        fields.push_back({{"path", pair.to.path}, {"from", valueJson(pair.from)}, {"to", valueJson(pair.to)}});
    return fields;
}

Json differencesCsv(std::span<const FieldPair> differences)
{
    Json fields = Json::array();
    for (const FieldPair& pair : differences)
        fields.push_back(
            fmt::format("{}: {} -> {}", pair.to.path, plainText(valueJson(pair.from)), plainText(valueJson(pair.to))));
    return fields;
}

std::string differenceLines(std::span<const FieldPair> differences)
{
    std::string lines;
    for (const FieldPair& pair : differences)
        lines +=
            fmt::format("{}{}: {} -> {}", lines.empty() ? "" : "\n", pair.to.path, pair.from.text(), pair.to.text());
    return lines;
}

} // namespace psokiln
