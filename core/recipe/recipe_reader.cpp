#include "pso/text.h"
#include "recipe/entry_reader.h"
#include "shader/compile/machine_code.h"
#include "shader/compile/source_compiler.h"

#include <psokiln/pso/manifest.h>

#include <set>

namespace psokiln {
namespace {

constexpr std::size_t maxRecipeSize = 512U << 20;
constexpr std::uint32_t anyNumber = 0xffff'ffff;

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

Material readMaterial(const JsonNode& entry)
{
    Material material;
    for (std::size_t i = 0; i < previewMembers.size(); ++i) {
        const auto kind = static_cast<ParameterKind>(i);
        const auto node = entry.find(std::string(previewMembers[i]));
        if (node && kind < ParameterKind::input) {
            material.push_back(node->require(MaterialSetting::parse(kind, {}, readValues(*node))));
        } else if (node) {
            for (const auto& [name, value] : node->members())
                material.push_back(value.require(MaterialSetting::parse(kind, name, readValues(value))));
        }
    }
    return material;
}

Budget readBudget(const JsonNode& node)
{
    node.allowOnly({"where", "against", "limits", "note"});
    Budget budget{node.textOr("where"), node.textOr("against"), {}, node.textOr("note")};
    for (const auto& [what, amount] : node.at("limits").members())
        amount.require(budget.limits.emplace_back(Limit{what, amount.scalarText()}).parsedAmount());
    if (budget.limits.empty())
        node.at("limits").refuse("A budget needs a limit, as in {\"pipelines\": 400}.");
    return budget;
}

Recipe readRecipe(const JsonNode& root)
{
    if (const auto version = root.find("version"); version && version->number(anyNumber) != recipeVersion)
        version->refuse(fmt::format("This is a recipe of version {}, and this PSO Kiln reads version {}.",
                                    version->number(anyNumber), recipeVersion));
    root.allowOnly({"version",   "note",   "output",       "target",      "import",   "include",
                    "compiler",  "api",    "shader_model", "dxc_options", "defaults", "presets",
                    "pipelines", "names",  "edits",        "remove",      "variants", "matrices",
                    "previews",  "prefer", "copies",       "stored_as",   "budgets"})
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
        recipe.defaults = readDefaults(*defaults);
    recipe.presets = readList(root, "presets", [&](const JsonNode& node) {
        return PresetEntry{uniqueName(node.allowOnly({"name", "state", "note"}), "preset"), readState(node),
                           node.textOr("note")};
    });
    recipe.pipelines = readList(root, "pipelines", [&](const JsonNode& node) {
        PipelineEntry entry = readPipeline(node);
        entry.name = uniqueName(node, "pipeline");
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
        node.allowOnly({"name", "mesh", "vertex_shader", "inputs", "textures", "constants", "samplers", "note"});
        return PreviewEntry{uniqueName(node, "preview"), readMaterial(node), node.textOr("note")};
    });
    recipe.budgets = readList(root, "budgets", readBudget);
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
