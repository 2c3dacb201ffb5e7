#include "state/field_diff.h"

#include "base/json_document.h"

#include <map>

namespace psokiln {
namespace {

void pairExtras(std::vector<FieldPair>& pairs, const State& from, const State& to)
{
    std::map<std::string, FieldPair> byPath;
    const auto pairFor = [&](const ListedField& extra) -> FieldPair& {
        const ListedField absent{extra.path, extra.slot, nullptr};
        return byPath.try_emplace(extra.path, FieldPair{absent, absent}).first->second;
    };
    for (const ListedField& extra : listExtras(from))
        pairFor(extra).from = extra;
    for (const ListedField& extra : listExtras(to))
        pairFor(extra).to = extra;
    for (auto& [path, pair] : byPath)
        pairs.push_back(std::move(pair));
}

/// Adds the slot's fields whose two values `isWanted` accepts, and all its extras.
void pairGroups(std::vector<FieldPair>& pairs, Slot slot, const PipelineState& from, const PipelineState& to,
                const auto& isWanted)
{
    for (const Field* field : pso::fieldsOf(slot)) {
        const auto listed = [&](const PipelineState& state) {
            return ListedField{field->path, slot, field, state.get(*field), state.whyIgnored(*field)};
        };
        if (isWanted(from.get(*field), to.get(*field)))
            pairs.push_back({listed(from), listed(to)});
    }
    pairExtras(pairs, from.group(slot), to.group(slot));
}

} // namespace

bool FieldPair::differs(Comparison comparison) const
{
    if (from.value == to.value)
        return false;
    if (comparison == Comparison::exact)
        return true;
    return from.slot != Slot::hints && (from.hasEffect() || to.hasEffect()) &&
           !(from.value.dynamic && to.value.dynamic) && canonicalJson(from.text()) != canonicalJson(to.text());
}

std::vector<FieldPair> pairFields(const PipelineState& from, const PipelineState& to)
{
    std::vector<FieldPair> pairs;
    for (const Slot slot : slotsInViewOrder())
        pairGroups(pairs, slot, from, to,
                   [](const Value& a, const Value& b) { return !a.isAbsent() || !b.isAbsent(); });
    return pairs;
}

std::vector<FieldPair> diffFields(const PipelineState& from, const PipelineState& to, Comparison comparison)
{
    std::vector<FieldPair> pairs;
    for (const Slot slot : slotsInViewOrder()) {
        // Limits that are not stored come and go with their stages.
        if (slot == Slot::limits || from.group(slot) != to.group(slot))
            pairGroups(pairs, slot, from, to, std::not_equal_to());
    }
    std::erase_if(pairs, [comparison](const FieldPair& pair) { return !pair.differs(comparison); });
    return pairs;
}

} // namespace psokiln
