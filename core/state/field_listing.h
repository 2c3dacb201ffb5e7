#pragma once

#include "model/finding.h"
#include "model/vocabulary.h"

namespace psokiln {

/// One line of a pipeline's state: a field of the table, or an extra, whose value is its JSON as text.
struct ListedField {
    std::string path;
    Slot slot;
    const Field* field; ///< Null for an extra.
    Value value;
    std::string_view whyIgnored;

    bool hasEffect() const { return !value.isAbsent() && whyIgnored.empty(); }
    std::string text() const;  ///< Spells the value as recipes and queries do.
    std::string label() const; ///< The value for people.
};

/// "cull" will do for "raster.cull", where just one path ends that way. An error gives the nearest spelling.
Result<const Field*> fieldEndingIn(std::string_view path);

/// The slots in the order that they are shown.
std::span<const Slot> slotsInViewOrder();

/// Every field that is not absent, slot by slot.
std::vector<ListedField> listFields(const PipelineState& state);
std::vector<ListedField> listFields(const PipelineState& state, Slot slot);

/// What a group holds that the field table has no row for, under "extra." paths.
std::vector<ListedField> listExtras(const State& group);

/// The stage whose specialization constants are the extra at this path, if they are.
std::optional<Stage> specializedStage(std::string_view path);

} // namespace psokiln
