#pragma once

#include "base/json_document.h"
#include "recipe/recipe.h"

/// The part of reading a recipe that is about pipelines and their shaders. Mistakes are thrown, as JsonNode does.
namespace psokiln {

template <typename Read> auto readList(const JsonNode& parent, const std::string& member, Read read)
{
    const auto list = parent.find(member);
    return mapped(list ? list->items() : std::vector<JsonNode>(), read);
}

/// One text may stand for a list of one.
std::vector<std::string> readTexts(const JsonNode& parent, const std::string& member);
/// Numbers and booleans as they are typed. One value may stand for a list of one.
std::vector<std::string> readValues(const JsonNode& node);
/// Empty if the member is left out.
std::string readChoice(const JsonNode& parent, const std::string& member, std::string_view what,
                       std::span<const std::string_view> choices);

Settings readState(const JsonNode& entry);
std::vector<ShaderSource> readShaders(const JsonNode& shaders);
PipelineEntry readDefaults(const JsonNode& node);
/// All but its name.
PipelineEntry readPipeline(const JsonNode& node);

} // namespace psokiln
