#include "recipe/entry_reader.h"

#include "base/wording.h"
#include "pso/text.h"
#include "recipe/features.h"
#include "recipe/vulkan_objects.h"

#include <psokiln/pso/field_text.h>

namespace psokiln {
namespace {

/// ["WET", "LIGHTS=4"], or {"LIGHTS": 4}.
std::vector<std::string> readDefines(const JsonNode& shader)
{
    const auto node = shader.find("defines");
    if (!node || !node->json().is_object())
        return readTexts(shader, "defines");
    std::vector<std::string> defines;
    for (const auto& [name, value] : node->members())
        defines.push_back(name + '=' +
                          (value.json().is_boolean() ? std::to_string(int{value.flag()}) : value.scalarText()));
    return defines;
}

std::vector<ConstantSetting> readConstants(const JsonNode& shader)
{
    std::vector<ConstantSetting> constants;
    if (const auto given = shader.find("constants")) {
        for (const auto& [name, value] : given->members())
            constants.push_back({name, value.scalarText()});
    }
    return constants;
}

ShaderSource readShader(Stage stage, const JsonNode& node)
{
    if (node.isText())
        return {stage, node.text()};
    return {stage,
            node.allowOnly({"file", "entry", "defines", "include", "target_env", "constants"}).at("file").text(),
            node.textOr("entry"),
            readDefines(node),
            readTexts(node, "include"),
            readChoice(node, "target_env", "target environment", targetEnvironments),
            readConstants(node)};
}

/// With `mayDrop`, a stage may be null.
std::vector<ShaderSource> readStages(const JsonNode& shaders, bool mayDrop)
{
    std::vector<ShaderSource> sources;
    for (const auto& [name, node] : shaders.allowOnly({"vs", "hs", "ds", "gs", "ps", "as", "ms", "cs"}).members()) {
        const Stage stage = *pso::stageNamed(name);
        const bool isDropped = mayDrop && node.json().is_null();
        sources.push_back(isDropped ? ShaderSource{stage} : readShader(stage, node));
        if (!isDropped && sources.back().file.empty())
            node.refuse("A shader needs a file.");
    }
    return sources;
}

Settings readVertexElement(const JsonNode& element)
{
    Settings settings;
    for (const auto& [member, node] : element
                                          .allowOnly({"semantic", "index", "location", "format", "slot", "offset",
                                                      "per_instance", "step_rate", "stride"})
                                          .members())
        settings.push_back(node.require(
            Setting::parse((member == "stride" ? "vertex.buffer0." : "vertex.attr0.") + member, node.scalarText())));
    element.at("format");
    return settings;
}

/// With the spaces that a saved recipe has.
std::string spelledOnOneLine(const JsonNode::Json& json)
{
    if (json.is_primitive())
        return json.dump();
    std::vector<std::string> parts;
    for (const auto& [name, value] : json.items())
        parts.push_back((json.is_object() ? JsonNode::Json(name).dump() + ": " : "") + spelledOnOneLine(value));
    return fmt::format(fmt::runtime(json.is_object() ? "{{{}}}" : "[{}]"), joined(parts, ", "));
}

std::vector<const Field*> readDynamic(const JsonNode& node)
{
    return mapped(node.isText() ? std::vector{node} : node.items(), [](const JsonNode& path) {
        const Field* field = path.require(orFail(pso::parseField(path.text()), Code::invalidRecipe));
        if (!vulkan::dynamicStateFor(*field))
            path.refuse(fmt::format("Vulkan cannot set {} at draw time.", field->path));
        return field;
    });
}

/// What a pipeline, a pass, a layout and the defaults have in common. The node may have `others` besides.
PipelineEntry readCommon(const JsonNode& node, std::vector<std::string> others)
{
    others.insert(others.end(),
                  {"root_signature", "bindings", "pass", "dynamic", "array_count", "vertex_layout", "state", "note"});
    node.allowOnly(others);
    PipelineEntry entry{
        .rootSignature = node.textOr("root_signature"), .state = readState(node), .note = node.textOr("note")};
    if (const auto count = node.find("array_count"))
        entry.arrayCount = count->number(UINT32_MAX);
    if (const auto bindings = node.find("bindings"))
        entry.bindings = {spelledOnOneLine(bindings->json()), readBindings(*bindings)};
    if (const auto pass = node.find("pass"))
        entry.pass = {spelledOnOneLine(pass->json()), readPass(*pass)};
    if (const auto dynamic = node.find("dynamic"))
        entry.dynamic = readDynamic(*dynamic);
    if (const auto layout = node.find("vertex_layout")) {
        entry.vertexLayout = readList(node, "vertex_layout", readVertexElement);
        if (entry.vertexLayout->size() > pso::maxVertexInputs)
            layout->refuse(fmt::format("A vertex layout has at most {} elements.", pso::maxVertexInputs));
    }
    return entry;
}

/// The passes or the layouts.
std::vector<PipelineEntry> readOptions(const JsonNode& entry, const std::string& member)
{
    std::unordered_set<std::string> names;
    return readList(entry, member, [&](const JsonNode& node) {
        PipelineEntry option = readCommon(node, {"name", "shaders", "defines"});
        option.name = node.at("name").text();
        node.at("name").require(checkName(option.name));
        if (!names.insert(option.name).second)
            node.at("name").refuse(fmt::format("Another of the {} is already named \"{}\".", member, option.name));
        if (const auto shaders = node.find("shaders"))
            option.shaders = readStages(*shaders, true);
        option.defines = readDefines(node);
        return option;
    });
}

Exclusion readExclusion(const JsonNode& node, std::vector<Feature> axes)
{
    std::erase_if(axes, [](const Feature& it) { return it.values.front().empty(); });
    Exclusion exclusion;
    for (const auto& [name, given] : node.members()) {
        const Feature* axis = findIn(axes, name, &Feature::name);
        if (!axis)
            given.refuse(fmt::format("The pipeline has no feature \"{}\".{}", name,
                                     didYouMean(name, mapped(axes, &Feature::name))));
        for (const std::string& value : exclusion.emplace_back(Feature{name, readValues(given)}).values) {
            if (!std::ranges::count(axis->values, value))
                given.refuse(
                    fmt::format("{} is never {}. Its values are: {}.", name, value, joined(axis->values, ", ")));
        }
    }
    if (exclusion.empty())
        node.refuse("An exclusion needs values that must not meet, as in {\"WET\": true, \"SNOW\": true}.");
    return exclusion;
}

} // namespace

std::vector<std::string> readTexts(const JsonNode& parent, const std::string& member)
{
    if (const auto node = parent.find(member); node && node->isText())
        return {node->text()};
    return readList(parent, member, [](const JsonNode& node) { return node.text(); });
}

std::vector<std::string> readValues(const JsonNode& node)
{
    return mapped(node.json().is_array() ? node.items() : std::vector{node}, &JsonNode::scalarText);
}

std::string readChoice(const JsonNode& parent, const std::string& member, std::string_view what,
                       std::span<const std::string_view> choices)
{
    const auto node = parent.find(member);
    const std::string given = node ? pso::lowerCase(node->scalarText()) : "";
    const auto found = std::ranges::find_if(
        choices, [&](std::string_view each) { return each == given || each == pso::replaced(given, ".", "_"); });
    if (found == choices.end() && !given.empty())
        node->refuse(fmt::format("There is no {} \"{}\". They are: {}.", what, given, fmt::join(choices, ", ")));
    return found == choices.end() ? "" : std::string(*found);
}

Settings readState(const JsonNode& entry)
{
    Settings settings;
    if (const auto state = entry.find("state")) {
        for (const auto& [path, node] : state->members()) {
            const Setting setting = node.require(Setting::parse(path, node.scalarText()));
            if (findSetting(settings, setting.field->path))
                node.refuse(fmt::format("{} is given twice.", setting.field->path));
            settings.push_back(setting);
        }
    }
    return settings;
}

std::vector<ShaderSource> readShaders(const JsonNode& shaders)
{
    return readStages(shaders, false);
}

PipelineEntry readDefaults(const JsonNode& node)
{
    return readCommon(node, {});
}

PipelineEntry readPipeline(const JsonNode& node)
{
    PipelineEntry entry = readCommon(node, {"name", "shaders", "defines", "features", "exclude", "passes", "layouts"});
    entry.shaders = readShaders(node.at("shaders"));
    entry.defines = readDefines(node);
    entry.passes = readOptions(node, "passes");
    entry.layouts = readOptions(node, "layouts");
    if (const auto features = node.find("features")) {
        for (const auto& [name, values] : features->members())
            values.require(checkFeature(entry.features.emplace_back(Feature{name, readValues(values)})));
    }
    entry.exclusions = readList(node, "exclude", [&](const JsonNode& it) { return readExclusion(it, axesOf(entry)); });
    return entry;
}

} // namespace psokiln
