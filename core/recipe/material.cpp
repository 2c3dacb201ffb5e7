#include "recipe/material.h"

#include "base/file_versions.h"
#include "base/lists.h"
#include "base/wording.h"
#include "model/foreign_files.h"
#include "pso/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace psokiln {

namespace {

constexpr BuiltIn builtInMeshes[] = {
    {"sphere", "Sphere"}, {"cube", "Cube"}, {"cylinder", "Cylinder"},
    {"torus", "Torus"},   {"quad", "Quad"}, {"screen", "Full screen"},
};

constexpr BuiltIn builtInVertexShaders[] = {{"auto", "Automatic"}, {"own", "Its own"}, {"generated", "Generated"}};

constexpr BuiltIn builtInInputs[] = {
    {"position", "Position"},
    {"clip_position", "Position in clip space"},
    {"pixel_position", "Position in pixels"},
    {"normal", "Normal"},
    {"tangent", "Tangent"},
    {"bitangent", "Bitangent"},
    {"uv", "UV"},
    {"uv1", "Second UV"},
    {"color", "Vertex colour"},
    {"to_camera", "Direction to the camera"},
    {"to_light", "Direction to the light"},
};

constexpr BuiltIn builtInTextures[] = {
    {fromMesh, "The mesh's own"},
    {"checker", "Checker"},
    {"dim_checker", "Dim checker"},
    {"noise", "Noise"},
    {"white", "White"},
    {"grey", "Grey"},
    {"black", "Black"},
    {"flat_normal", "Flat normal map"},
};

constexpr BuiltIn builtInSamplers[] = {
    {"repeat", "Repeat"},
    {"clamp", "Clamp"},
    {"mirror", "Mirror"},
    {"border", "Black border"},
    {"repeat_u", "Repeat U, clamp V"},
    {"repeat_v", "Clamp U, repeat V"},
};

constexpr std::string_view meshExtensions[] = {".fbx", ".obj", ".gltf", ".glb"};
constexpr std::string_view imageExtensions[] = {".png", ".jpg",  ".jpeg", ".tga", ".bmp", ".psd",
                                                ".tif", ".tiff", ".dds",  ".exr", ".hdr"};

constexpr BuiltIn builtInConstants[] = {
    {"identity", "Identity", true},
    {"view", "View", true},
    {"projection", "Projection", true},
    {"view_projection", "View and projection", true},
    {"inverse_view", "Inverse view", true},
    {"inverse_projection", "Inverse projection", true},
    {"inverse_view_projection", "Inverse of both", true},
    {"time", "Time"},
    {"camera_position", "Camera position"},
    {"light_direction", "Direction to the light"},
    {"light_rays", "Direction from the light"},
    {"light_position", "Light position"},
    {"picture_size", "Picture size"},
    {"resolution", "Resolution"},
    {"frame", "Frame number"},
    {"texel_size", "1 / picture size"},
};

std::optional<double> numberIn(std::string_view word)
{
    if (word == "true" || word == "false")
        return word == "true";
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size() && std::isfinite(number) ? std::optional(number)
                                                                                             : std::nullopt;
}

Result<std::vector<double>> numbersIn(std::span<const std::string> words, std::size_t most)
{
    if (words.size() > most)
        return fail(Code::invalidRequest, "It takes at most {} numbers.", most);
    std::vector<double> numbers;
    for (const std::string& word : words) {
        const auto number = numberIn(pso::trimmed(word));
        if (!number)
            return fail(Code::invalidRequest, "\"{}\" is not a number.", word);
        numbers.push_back(*number);
    }
    return numbers;
}

bool takesNumbers(ParameterKind kind)
{
    return kind >= ParameterKind::input && kind != ParameterKind::sampler;
}

tl::unexpected<Error> unknownSource(ParameterKind kind, std::string_view word)
{
    const auto extensions = extensionsFor(kind);
    const bool isFile = word.find_first_of("./\\") != std::string_view::npos || FileStamp::of(toPath(word));
    if (isFile && !extensions.empty()) {
        if (auto foreign = explainForeignFile(toPath(word), {}, Code::invalidRequest))
            return fail(foreign->code, "{} {}", foreign->message, foreign->advice); // A recipe's errors keep no advice.
        return fail(Code::invalidRequest, "\"{}\" cannot be used as {}. The file must end in one of these: {}.", word,
                    kind == ParameterKind::mesh ? "a mesh" : "a texture", fmt::join(extensions, ", "));
    }
    return fail(Code::invalidRequest, "\"{}\" is not built in{}.{}", word,
                !extensions.empty()  ? ", and is not a file"
                : takesNumbers(kind) ? ", and is not a number"
                                     : "",
                isFile ? "" : didYouMean(word, mapped<std::string>(builtInsFor(kind), &BuiltIn::name)));
}

} // namespace

std::span<const BuiltIn> builtInsFor(ParameterKind kind)
{
    constexpr std::span<const BuiltIn> lists[] = {builtInMeshes,   builtInVertexShaders, builtInInputs,
                                                  builtInTextures, builtInConstants,     builtInSamplers};
    return lists[static_cast<std::size_t>(kind)];
}

const BuiltIn* findBuiltIn(ParameterKind kind, std::string_view name)
{
    const auto all = builtInsFor(kind);
    return findIn(all, name, &BuiltIn::name);
}

std::span<const std::string_view> extensionsFor(ParameterKind kind)
{
    using Extensions = std::span<const std::string_view>;
    return kind == ParameterKind::mesh      ? Extensions(meshExtensions)
           : kind == ParameterKind::texture ? imageExtensions
                                            : Extensions();
}

std::optional<ParameterKind> kindOfAsset(std::string_view fileName)
{
    const std::string name = pso::lowerCase(fileName);
    for (const ParameterKind kind : {ParameterKind::mesh, ParameterKind::texture}) {
        if (std::ranges::any_of(extensionsFor(kind), [&](std::string_view it) { return name.ends_with(it); }))
            return kind;
    }
    return std::nullopt;
}

Result<MaterialSetting> MaterialSetting::parse(ParameterKind kind, std::string name, std::span<const std::string> words)
{
    MaterialSetting setting{kind, std::move(name)};
    if (words.empty())
        return fail(Code::invalidRequest, "It has no value.");
    if (takesNumbers(kind) && numberIn(pso::trimmed(words[0]))) {
        KILN_TRY(setting.numbers, numbersIn(words, kind == ParameterKind::constant ? 16 : 4));
        return setting;
    }
    const BuiltIn* builtIn = findBuiltIn(kind, pso::lowerCase(words[0]));
    if (!builtIn && kindOfAsset(words[0]) != kind)
        return unknownSource(kind, words[0]);
    setting.source = builtIn ? builtIn->name : words[0];
    if (words.size() == 1)
        return setting;
    setting.option = pso::lowerCase(words[1]);
    const bool isAllowed =
        kind == ParameterKind::texture   ? setting.option == srgbOption || setting.option == linearOption
        : kind == ParameterKind::sampler ? setting.option == pointOption || setting.option == linearOption
                                         : builtIn && builtIn->isMatrix && setting.option == transposedOption;
    if (!isAllowed || words.size() > 2)
        return fail(
            Code::invalidRequest,
            R"("{0}" cannot follow "{1}". A texture can be "{2}" or "{3}", a sampler "{4}" or "{3}", and a matrix "{5}".)",
            words.back(), words[0], srgbOption, linearOption, pointOption, transposedOption);
    return setting;
}

Result<MaterialSetting> MaterialSetting::parse(ParameterKind kind, std::string_view assignment)
{
    const std::size_t equals = kind < ParameterKind::input ? std::string_view::npos : assignment.find('=');
    if (kind >= ParameterKind::input && equals == std::string_view::npos)
        return fail(Code::invalidRequest, "\"{}\" is not of the form NAME=VALUE.", assignment);
    const std::string_view value = assignment.substr(equals + 1);
    const auto words =
        kindOfAsset(value) ? std::vector{value} : pso::split(value, ','); // A file's name may have commas.
    return inContext(parse(kind, std::string(kind < ParameterKind::input ? "" : assignment.substr(0, equals)),
                           std::vector<std::string>(words.begin(), words.end())),
                     assignment);
}

double MaterialSetting::component(std::size_t index) const
{
    return numbers.size() == 1 ? numbers[0] : index < numbers.size() ? numbers[index] : index == 3;
}

const MaterialSetting* findSetting(const Material& material, const MaterialSetting& sameParameter)
{
    return findIf(material, [&](const MaterialSetting& it) { return it.isFor(sameParameter); });
}

void assign(Material& material, const MaterialSetting& setting)
{
    if (const MaterialSetting* old = findSetting(material, setting))
        material[static_cast<std::size_t>(old - material.data())] = setting;
    else
        material.insert(std::ranges::upper_bound(material, setting.kind, {}, &MaterialSetting::kind), setting);
}

} // namespace psokiln
