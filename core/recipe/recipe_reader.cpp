#include "base/json_document.h"
#include "base/wording.h"
#include "pso/text.h"
#include "recipe/recipe.h"
#include "recipe/vulkan_objects.h"
#include "shader/compile/machine_code.h"
#include "shader/compile/source_compiler.h"

#include <psokiln/pso/field_text.h>
#include <psokiln/pso/manifest.h>

#include <set>

namespace psokiln {
namespace {

constexpr std::size_t maxRecipeSize = 512U << 20;
constexpr std::uint32_t anyNumber = 0xffff'ffff;

template <typename Read> auto readList(const JsonNode& parent, const std::string& member, Read read)
{
    const auto list = parent.find(member);
    return mapped(list ? list->items() : std::vector<JsonNode>(), read);
}

/// One text may stand for a list of one.
std::vector<std::string> readTexts(const JsonNode& parent, const std::string& member)
{
    if (const auto node = parent.find(member); node && node->isText())
        return {node->text()};
    return readList(parent, member, [](const JsonNode& node) { return node.text(); });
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

/// Empty if the member is left out.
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

HlslOptions readHlslOptions(const JsonNode& root)
{
    using Two = std::array<std::string_view, 2>;
    const std::string compiler = readChoice(root, "compiler", "compiler", Two{"glslc", "dxc"});
    const bool isDirect3d = readChoice(root, "api", "API", Two{"vulkan", "d3d12"}) == "d3d12";
    if (isDirect3d && compiler == "glslc")
        root.at("compiler").refuse("glslc compiles only for Vulkan. Direct3D 12 needs \"dxc\".");
    if (!isDirect3d && compiler != "dxc") {
        for (const char* member : {"shader_model", "dxc_options"}) {
            if (const auto node = root.find(member))
                node->refuse("This is for DXC. Add \"compiler\": \"dxc\".");
        }
        return {};
    }
    return {isDirect3d ? HlslRoute::dxcToDxil : HlslRoute::dxcToSpirv,
            readChoice(root, "shader_model", "shader model", shaderModels), readTexts(root, "dxc_options")};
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

std::vector<ShaderSource> readShaders(const JsonNode& shaders)
{
    std::vector<ShaderSource> sources;
    for (const auto& [stageName, node] :
         shaders.allowOnly({"vs", "hs", "ds", "gs", "ps", "as", "ms", "cs"}).members()) {
        const Stage stage = *pso::stageNamed(stageName);
        if (node.isText())
            sources.push_back({stage, node.text()});
        else
            sources.push_back(
                {stage,
                 node.allowOnly({"file", "entry", "defines", "include", "target_env", "constants"}).at("file").text(),
                 node.textOr("entry"), readDefines(node), readTexts(node, "include"),
                 readChoice(node, "target_env", "target environment", targetEnvironments), readConstants(node)});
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

/// What a pipeline and the defaults have in common.
PipelineEntry readCommon(const JsonNode& node)
{
    PipelineEntry entry{
        .rootSignature = node.textOr("root_signature"), .state = readState(node), .note = node.textOr("note")};
    if (const auto count = node.find("array_count"))
        entry.arrayCount = count->number(anyNumber);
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

Preference readPreference(const JsonNode& root)
{
    const std::string word = readChoice(root, "prefer", "preference", std::array<std::string_view, 2>{"first", "last"});
    return word.empty() ? Preference::neither : word == "first" ? Preference::first : Preference::last;
}

NameEntry readNameEntry(const JsonNode& node)
{
    return {node.allowOnly({"stored", "name", "note"}).at("stored").text(), node.at("name").text(),
            node.textOr("note")};
}

MatrixEntry readMatrix(const JsonNode& node)
{
    node.allowOnly({"name", "where", "bases", "axes", "note"});
    MatrixEntry matrix{.name = node.at("name").text(), .bases = readTexts(node, "bases"), .note = node.textOr("note")};
    if (node.find("where").has_value() == node.find("bases").has_value())
        node.refuse("A matrix needs either \"where\", a query, or \"bases\", a list of names.");
    if (const auto where = node.find("where"))
        matrix.where = where->text();
    const JsonNode axes = node.at("axes");
    for (const auto& [name, values] : axes.members())
        matrix.axes.push_back({name, readTexts(axes, name)});
    return matrix;
}

/// One word may stand for a list of one.
MaterialSetting readMaterialSetting(ParameterKind kind, const std::string& name, const JsonNode& node)
{
    const std::vector<std::string> words =
        mapped(node.json().is_array() ? node.items() : std::vector{node}, &JsonNode::scalarText);
    return node.require(MaterialSetting::parse(kind, name, words));
}

Material readMaterial(const JsonNode& entry)
{
    Material material;
    for (std::size_t i = 0; i < previewMembers.size(); ++i) {
        const auto kind = static_cast<ParameterKind>(i);
        const auto node = entry.find(std::string(previewMembers[i]));
        if (node && kind < ParameterKind::input) {
            material.push_back(readMaterialSetting(kind, {}, *node));
        } else if (node) {
            for (const auto& [name, value] : node->members())
                material.push_back(readMaterialSetting(kind, name, value));
        }
    }
    return material;
}

Recipe readRecipe(const JsonNode& root)
{
    if (const auto version = root.find("version"); version && version->number(anyNumber) != recipeVersion)
        version->refuse(fmt::format("This is a recipe of version {}, and this PSO Kiln reads version {}.",
                                    version->number(anyNumber), recipeVersion));
    root.allowOnly({"version",      "note",        "output",   "target",  "import",    "include",  "compiler", "api",
                    "shader_model", "dxc_options", "defaults", "presets", "pipelines", "names",    "edits",    "remove",
                    "variants",     "matrices",    "previews", "prefer",  "copies",    "stored_as"})
        .at("version");

    std::set<std::pair<std::string_view, std::string>> taken;
    const auto uniqueName = [&](const JsonNode& entry, std::string_view among) {
        const JsonNode node = entry.at("name");
        node.require(checkName(node.text()));
        if (!taken.emplace(among, node.text()).second)
            node.refuse(fmt::format("Another {} is already named \"{}\".", among, node.text()));
        return node.text();
    };

    Recipe recipe{.note = root.textOr("note"),
                  .output = root.textOr("output"),
                  .imports = readTexts(root, "import"),
                  .target = pso::lowerCase(root.textOr("target")),
                  .include = readTexts(root, "include"),
                  .hlsl = readHlslOptions(root),
                  .preference = readPreference(root)};
    if (!recipe.target.empty() && recipe.target != pso::bytecodeTarget)
        root.at("target").require(findMachineTarget(recipe.target));
    if (const auto defaults = root.find("defaults"))
        recipe.defaults = readCommon(defaults->allowOnly(
            {"root_signature", "bindings", "pass", "dynamic", "array_count", "vertex_layout", "state", "note"}));
    recipe.presets = readList(root, "presets", [&](const JsonNode& node) {
        return PresetEntry{uniqueName(node.allowOnly({"name", "state", "note"}), "preset"), readState(node),
                           node.textOr("note")};
    });
    recipe.pipelines = readList(root, "pipelines", [&](const JsonNode& node) {
        PipelineEntry entry = readCommon(node.allowOnly({"name", "shaders", "root_signature", "bindings", "pass",
                                                         "dynamic", "array_count", "vertex_layout", "state", "note"}));
        entry.name = uniqueName(node, "pipeline");
        entry.shaders = readShaders(node.at("shaders"));
        return entry;
    });
    recipe.names = readList(root, "names", readNameEntry);
    recipe.copies = readList(root, "copies", [&](const JsonNode& node) {
        uniqueName(node, "copy");
        return readNameEntry(node);
    });
    if (const auto storedAs = root.find("stored_as")) {
        for (const auto& [name, node] : storedAs->members())
            recipe.storedAs[name] = readTexts(*storedAs, name);
    }
    recipe.edits = readList(root, "edits", [&](const JsonNode& node) {
        const auto shaders = node.allowOnly({"name", "shaders", "state", "note"}).find("shaders");
        return EditEntry{uniqueName(node, "edit"), readState(node), node.textOr("note"),
                         shaders ? readShaders(*shaders) : std::vector<ShaderSource>()};
    });
    recipe.remove = readTexts(root, "remove");
    recipe.variants = readList(root, "variants", [&](const JsonNode& node) {
        node.allowOnly({"name", "base", "preset", "state", "note"});
        return VariantEntry{uniqueName(node, "pipeline"), node.at("base").text(), readTexts(node, "preset"),
                            readState(node), node.textOr("note")};
    });
    recipe.matrices = readList(root, "matrices", readMatrix);
    recipe.previews = readList(root, "previews", [&](const JsonNode& node) {
        node.allowOnly({"name", "mesh", "vertex_shader", "inputs", "textures", "constants", "note"});
        return PreviewEntry{uniqueName(node, "preview"), readMaterial(node), node.textOr("note")};
    });
    return recipe;
}

} // namespace

Result<Recipe> parseRecipe(Bytes bytes, const Path& path)
{
    return readJsonFile(bytes, path, Code::invalidRecipe, [&](const JsonNode::Json& json) {
        Recipe recipe = readRecipe(JsonNode(json, ""));
        recipe.folder = absolutePath(path).parent_path();
        return recipe;
    });
}

Result<Recipe> readRecipeFile(const Path& path)
{
    if (FileStamp::of(path).value_or(FileStamp()).size > maxRecipeSize)
        return fail(Code::overLimit, "{}: A recipe may have at most {} MiB.", toUtf8(path), maxRecipeSize >> 20);
    KILN_TRY(const SharedBytes text, readFile(path));
    return parseRecipe(text.view(), path);
}

} // namespace psokiln
