#pragma once

#include <psokiln/pso/fields.h>

#include <vector>

/// The source of allFields(). Private to this library.
namespace psokiln::pso::table {

struct Type {
    FieldType type;
    const ChoiceSet* choices = nullptr;
    std::uint32_t maximum = 0;
};

struct Row {
    int number; ///< Stored in archives: never reuse or change one.
    std::string_view path;
    Type type;
    std::string_view defaultText;
    std::string_view label;
    std::string_view d3d12Name;
    std::string_view vulkanName;
    std::string_view help;
    IgnoreRule ignoredWhen = nullptr;
};

/// What a section's rows repeat over. '#' in a path or title becomes the name of each.
enum class Repeat : std::uint8_t { once, targets, faces, channels, vertexInputs, four, stages };

struct Section {
    Slot slot; ///< Sections of shaders and their metadata give the first stage's slot.
    std::string_view title;
    Repeat repeat;
    std::span<const Row> rows;
};

std::span<const Section> sections();

} // namespace psokiln::pso::table
