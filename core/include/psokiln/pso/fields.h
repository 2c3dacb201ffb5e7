#pragma once

#include <psokiln/pso/choices.h>

#include <string>

namespace psokiln::pso {

class PipelineState;

inline constexpr int maxTargets = 8;
inline constexpr int maxVertexInputs = 32;

/// Stored in archives: 32 times the row's number in the table, plus the field's index.
using FieldId = std::uint16_t;

enum class FieldType : std::uint8_t {
    boolean,
    choice,
    integer,
    mask, ///< An integer shown in hex.
    real,
    channels, ///< Red 1, green 2, blue 4, alpha 8.
    format,
    text,
    component, ///< The id of the blob in the field's slot.
};

/// Says why a field has no effect in this pipeline, or nothing if it has one.
using IgnoreRule = std::string_view (*)(const PipelineState& state, int index);

/// One piece of pipeline state. Trees, editors, diffs, queries, recipes and reports all walk these.
struct Field {
    FieldId id = 0;
    std::string path;
    Slot slot = Slot::options;
    int index = 0; ///< Which target, face, attribute or stage, for a row that repeats.
    FieldType type = FieldType::integer;
    const ChoiceSet* choices = nullptr; ///< For booleans and choices.
    std::uint32_t defaultBits = 0;
    std::uint32_t maximum = 0; ///< For integers and masks.
    std::string section;       ///< A heading within the slot, such as "Target 0". May be empty.
    std::string label;
    std::string_view help;
    std::string_view d3d12Name; ///< Empty if D3D12 has no such field.
    std::string_view vulkanName;
    IgnoreRule ignoredWhen = nullptr;

    bool existsIn(Api api) const
    {
        return traits(api).isEngine || !(api == Api::vulkan ? vulkanName : d3d12Name).empty();
    }

    /// The label with its section, for use away from the tree: "Target 0: Source".
    std::string fullLabel() const { return section.empty() ? label : section + ": " + label; }
};

/// Every field, in the order that they are shown.
std::span<const Field> allFields();
std::span<const Field* const> fieldsOf(Slot slot);

/// Null if there is no such field. Paths ignore letter case.
const Field* findField(std::string_view path);
const Field* findField(FieldId id);

/// For paths written in code, where '#' stands for the index: field("blend.rt#.src", 2).
/// Throws std::out_of_range, with the nearest valid spelling, on a path that the table lacks.
const Field& field(std::string_view pattern, int index = 0);

/// How many fields the pattern stands for.
int fieldCount(std::string_view pattern);

} // namespace psokiln::pso
