#include "pso/field_table.h"
#include "pso/text.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/fields.h>

#include <fmt/format.h>
#include <stdexcept>
#include <unordered_map>

namespace psokiln::pso {
namespace {

constexpr int idsPerRow = 32;

std::vector<std::string> indexNames(table::Repeat repeat)
{
    const auto numbers = [](int count) {
        std::vector<std::string> names(static_cast<std::size_t>(count));
        for (std::size_t i = 0; i < names.size(); ++i)
            names[i] = std::to_string(i);
        return names;
    };
    switch (repeat) {
    case table::Repeat::targets: return numbers(maxTargets);
    case table::Repeat::vertexInputs: return numbers(maxVertexInputs);
    case table::Repeat::four: return numbers(4);
    case table::Repeat::faces: return {"front", "back"};
    case table::Repeat::channels: return {"r", "g", "b", "a"};
    case table::Repeat::stages: return {"vs", "hs", "ds", "gs", "ps", "as", "ms", "cs"};
    case table::Repeat::once: break;
    }
    return {""};
}

Field expand(const table::Section& section, const table::Row& row, int index, std::string_view indexName)
{
    const bool perStage = section.repeat == table::Repeat::stages;
    Field result{
        .id = static_cast<FieldId>(row.number * idsPerRow + index),
        .path = replaced(row.path, "#", indexName),
        .slot = stageOf(section.slot) ? static_cast<Slot>(static_cast<int>(section.slot) + index) : section.slot,
        .index = index,
        .type = row.type.type,
        .choices = row.type.choices,
        .maximum = row.type.maximum,
        .section = replaced(section.title, "#", perStage ? label(static_cast<Stage>(index)) : indexName),
        .label = replaced(row.label, "#", upperCase(indexName)),
        .help = row.help,
        .d3d12Name = row.d3d12Name,
        .vulkanName = row.vulkanName,
        .ignoredWhen = row.ignoredWhen,
    };
    if (result.type != FieldType::component)
        result.defaultBits = parseValue(result, row.defaultText, Api::d3d12).value().bits;
    return result;
}

struct Index {
    std::vector<Field> fields;
    std::vector<const Field*> byId;
    PerSlot<std::vector<const Field*>> bySlot;
    std::unordered_map<std::string_view, const Field*> byPath;
    std::unordered_map<std::string_view, std::vector<const Field*>> byPattern;

    Index()
    {
        std::vector<std::string_view> patterns;
        for (const table::Section& section : table::sections()) {
            int index = 0;
            for (const std::string& indexName : indexNames(section.repeat)) {
                for (const table::Row& row : section.rows) {
                    fields.push_back(expand(section, row, index, indexName));
                    patterns.push_back(row.path);
                }
                ++index;
            }
        }
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const Field& each = fields[i];
            byId.resize(std::max<std::size_t>(byId.size(), each.id + 1U));
            byId[each.id] = byPath[each.path] = &each;
            bySlot[each.slot].push_back(&each);
            byPattern[patterns[i]].push_back(&each);
            if (each.path != patterns[i])
                byPattern[each.path].push_back(&each);
        }
    }
};

const Index& lookUp()
{
    static const Index instance;
    return instance;
}

std::span<const Field* const> fieldsMatching(std::string_view pattern)
{
    const auto found = lookUp().byPattern.find(pattern);
    if (found != lookUp().byPattern.end())
        return found->second;
    const auto typed = parseField(pattern); // As people type it, letter case is free.
    if (!typed)
        throw std::out_of_range(typed.error().message);
    return {&lookUp().byId[(*typed)->id], 1};
}

} // namespace

std::span<const Field> allFields()
{
    return lookUp().fields;
}

std::span<const Field* const> fieldsOf(Slot slot)
{
    return lookUp().bySlot[slot];
}

const Field* findField(std::string_view path)
{
    const auto found = lookUp().byPath.find(lowerCase(path));
    return found == lookUp().byPath.end() ? nullptr : found->second;
}

const Field* findField(FieldId id)
{
    return id < lookUp().byId.size() ? lookUp().byId[id] : nullptr;
}

const Field& field(std::string_view pattern, int index)
{
    const auto fields = fieldsMatching(pattern);
    if (index < 0 || index >= std::ssize(fields))
        throw std::out_of_range(fmt::format("The field \"{}\" has no index {}.", pattern, index));
    return *fields[static_cast<std::size_t>(index)];
}

int fieldCount(std::string_view pattern)
{
    return static_cast<int>(fieldsMatching(pattern).size());
}

} // namespace psokiln::pso
