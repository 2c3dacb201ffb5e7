#include "recipe/recipe.h"

#include <nlohmann/json.hpp>

namespace psokiln {
namespace {

using Parts = std::vector<std::string>;

std::string quote(std::string_view text)
{
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The members of one object. Those with no value are left out.
class Members {
public:
    Members& add(std::string_view name, const std::string& json)
    {
        if (!json.empty())
            m_parts.push_back(fmt::format("{}: {}", quote(name), json));
        return *this;
    }

    Members& addText(std::string_view name, const std::string& text)
    {
        return add(name, text.empty() ? "" : quote(text));
    }
    const Parts& parts() const { return m_parts; }
    std::string onOneLine() const { return m_parts.empty() ? "" : fmt::format("{{{}}}", fmt::join(m_parts, ", ")); }

private:
    Parts m_parts;
};

std::string listOnOneLine(const Parts& items)
{
    return fmt::format("[{}]", fmt::join(items, ", "));
}

/// One part a line, in brackets that open at `depth` levels of indentation.
std::string onLines(const Parts& parts, std::string_view brackets, std::size_t depth)
{
    if (parts.empty())
        return {};
    const std::string indent(2 * depth, ' ');
    return fmt::format("{}\n{}  {}\n{}{}", brackets[0], indent, fmt::join(parts, ",\n  " + indent), indent,
                       brackets[1]);
}

/// Nothing for an empty list.
std::string textsJson(const Parts& texts)
{
    return texts.empty() ? "" : listOnOneLine(mapped(texts, quote));
}

/// A number or a boolean goes without quotes, unless it would be read back in another spelling.
std::string scalarJson(const std::string& value)
{
    const auto json = nlohmann::json::parse(value, nullptr, false);
    return (json.is_number() || json.is_boolean()) && json.dump() == value ? value : quote(value);
}

std::string valueJson(const Setting& setting)
{
    const FieldType type = setting.field->type;
    const bool isBare = type == FieldType::integer || type == FieldType::real ||
                        (type == FieldType::boolean && !setting.value.starts_with("unknown"));
    return isBare ? setting.value : quote(setting.value);
}

Members stateMembers(const Settings& settings)
{
    Members members;
    for (const Setting& setting : settings)
        members.add(setting.field->path, valueJson(setting));
    return members;
}

std::string vertexElementJson(const Settings& element)
{
    Members members;
    for (const Setting& setting : element)
        members.add(setting.field->path.substr(setting.field->path.rfind('.') + 1), valueJson(setting));
    return members.onOneLine();
}

/// What a pipeline and the defaults have in common, apart from the vertex layout and the state.
Members& addObjects(Members& members, const PipelineEntry& entry)
{
    const auto pathOf = [](const Field* field) { return quote(field->path); };
    return members.addText("root_signature", entry.rootSignature)
        .add("bindings", entry.bindings ? entry.bindings->json : "")
        .add("array_count", entry.arrayCount == 0 ? "" : std::to_string(entry.arrayCount))
        .add("pass", entry.pass ? entry.pass->json : "")
        .add("dynamic", entry.dynamic ? listOnOneLine(mapped(*entry.dynamic, pathOf)) : "");
}

std::string defaultsJson(const PipelineEntry& defaults)
{
    Members members;
    addObjects(members, defaults);
    if (defaults.vertexLayout)
        members.add("vertex_layout", onLines(mapped(*defaults.vertexLayout, vertexElementJson), "[]", 2));
    members.add("state", onLines(stateMembers(defaults.state).parts(), "{}", 2)).addText("note", defaults.note);
    return onLines(members.parts(), "{}", 1);
}

std::string shaderJson(const ShaderSource& shader)
{
    if (shader.file.empty())
        return "null";
    Members constants;
    for (const auto& [name, value] : shader.constants)
        constants.add(name, scalarJson(value));
    Members members;
    members.addText("file", shader.file)
        .addText("entry", shader.entry)
        .add("defines", textsJson(shader.defines))
        .add("include", textsJson(shader.include))
        .addText("target_env", shader.targetEnvironment)
        .add("constants", constants.onOneLine());
    return members.parts().size() > 1 ? members.onOneLine() : quote(shader.file);
}

std::string shadersJson(std::span<const ShaderSource> shaders)
{
    Members members;
    for (const ShaderSource& shader : shaders)
        members.add(name(shader.stage), shaderJson(shader));
    return members.onOneLine();
}

std::string exclusionJson(const Exclusion& exclusion)
{
    Members members;
    for (const auto& [name, values] : exclusion)
        members.add(name, values.size() == 1 ? scalarJson(values[0]) : listOnOneLine(mapped(values, scalarJson)));
    return members.onOneLine();
}

/// A material has a line for each of its members, and one for each feature, exclusion, pass and layout.
std::string pipelineJson(const PipelineEntry& pipeline)
{
    Members features;
    for (const auto& [name, values] : pipeline.features)
        features.add(name, listOnOneLine(mapped(values, scalarJson)));
    Members members;
    members.addText("name", pipeline.name)
        .add("shaders", shadersJson(pipeline.shaders))
        .add("defines", textsJson(pipeline.defines));
    addObjects(members, pipeline)
        .add("vertex_layout",
             pipeline.vertexLayout ? listOnOneLine(mapped(*pipeline.vertexLayout, vertexElementJson)) : "")
        .add("state", stateMembers(pipeline.state).onOneLine())
        .add("features", onLines(features.parts(), "{}", 3))
        .add("passes", onLines(mapped(pipeline.passes, pipelineJson), "[]", 3))
        .add("layouts", onLines(mapped(pipeline.layouts, pipelineJson), "[]", 3))
        .add("exclude", onLines(mapped(pipeline.exclusions, exclusionJson), "[]", 3))
        .addText("note", pipeline.note);
    return pipeline.hasAxes() ? onLines(members.parts(), "{}", 2) : members.onOneLine();
}

std::string variantJson(const VariantEntry& variant)
{
    const Parts presets = mapped(variant.presets, quote);
    return Members()
        .addText("name", variant.name)
        .addText("base", variant.base)
        .add("preset", presets.size() > 1 ? listOnOneLine(presets)
                       : presets.empty()  ? ""
                                          : presets[0])
        .add("state", stateMembers(variant.state).onOneLine())
        .addText("note", variant.note)
        .onOneLine();
}

std::string editJson(const EditEntry& entry)
{
    return Members()
        .addText("name", entry.name)
        .add("shaders", shadersJson(entry.shaders))
        .add("state", stateMembers(entry.state).onOneLine())
        .addText("note", entry.note)
        .onOneLine();
}

std::string presetJson(const PresetEntry& preset)
{
    return editJson({preset.name, preset.state, preset.note});
}

std::string nameJson(const NameEntry& entry)
{
    return Members()
        .addText("stored", entry.stored)
        .addText("name", entry.name)
        .addText("note", entry.note)
        .onOneLine();
}

std::string matrixJson(const MatrixEntry& matrix)
{
    Members axes;
    for (const MatrixEntry::Axis& axis : matrix.axes)
        axes.add(axis.name, listOnOneLine(mapped(axis.values, quote)));
    return Members()
        .addText("name", matrix.name)
        .add(matrix.where ? "where" : "bases",
             matrix.where ? quote(*matrix.where) : listOnOneLine(mapped(matrix.bases, quote)))
        .add("axes", axes.onOneLine())
        .addText("note", matrix.note)
        .onOneLine();
}

std::string materialSettingJson(const MaterialSetting& setting)
{
    Parts words = mapped(setting.numbers, [](double number) { return fmt::to_string(number); });
    for (const std::string* word : {&setting.source, &setting.option}) {
        if (!word->empty())
            words.push_back(quote(*word));
    }
    return words.size() == 1 ? words[0] : listOnOneLine(words);
}

std::string previewJson(const PreviewEntry& preview)
{
    Members members;
    members.addText("name", preview.name);
    for (std::size_t i = 0; i < previewMembers.size(); ++i) {
        Members named;
        for (const MaterialSetting& setting : preview.material) {
            if (setting.kind == static_cast<ParameterKind>(i) && setting.kind < ParameterKind::input)
                members.add(previewMembers[i], materialSettingJson(setting));
            else if (setting.kind == static_cast<ParameterKind>(i))
                named.add(setting.name, materialSettingJson(setting));
        }
        members.add(previewMembers[i], named.onOneLine());
    }
    return members.addText("note", preview.note).onOneLine();
}

std::string budgetJson(const Budget& budget)
{
    Members limits;
    for (const auto& [what, amount] : budget.limits)
        limits.add(what, scalarJson(amount));
    return Members()
        .addText("where", budget.where)
        .addText("against", budget.against)
        .add("limits", limits.onOneLine())
        .addText("note", budget.note)
        .onOneLine();
}

} // namespace

std::string formatRecipe(const Recipe& recipe)
{
    const auto list = [](const auto& entries, const auto& format) { return onLines(mapped(entries, format), "[]", 1); };
    constexpr std::array preferences{"", "first", "last"};
    Members storedAs;
    for (const auto& [name, stored] : recipe.storedAs)
        storedAs.add(name, listOnOneLine(mapped(stored, quote)));
    Members members;
    members.add("version", std::to_string(recipeVersion))
        .addText("note", recipe.note)
        .addText("output", recipe.output)
        .addText("target", recipe.target)
        .add("import", list(recipe.imports, quote))
        .addText("prefer", preferences[static_cast<std::size_t>(recipe.preference)])
        .add("include", list(recipe.include, quote))
        .addText("compiler", recipe.hlsl.route == HlslRoute::shadercToSpirv ? "" : "dxc")
        .addText("api", recipe.hlsl.route == HlslRoute::dxcToDxil ? "d3d12" : "")
        .addText("shader_model", recipe.hlsl.shaderModel)
        .add("dxc_options", textsJson(recipe.hlsl.dxcOptions))
        .add("defaults", defaultsJson(recipe.defaults))
        .add("presets", list(recipe.presets, presetJson))
        .add("pipelines", list(recipe.pipelines, pipelineJson))
        .add("stored_as", onLines(storedAs.parts(), "{}", 1))
        .add("copies", list(recipe.copies, nameJson))
        .add("names", list(recipe.names, nameJson))
        .add("edits", list(recipe.edits, editJson))
        .add("remove", list(recipe.remove, quote))
        .add("variants", list(recipe.variants, variantJson))
        .add("matrices", list(recipe.matrices, matrixJson))
        .add("previews", list(recipe.previews, previewJson))
        .add("budgets", list(recipe.budgets, budgetJson));
    return onLines(members.parts(), "{}", 0) + '\n';
}

} // namespace psokiln
