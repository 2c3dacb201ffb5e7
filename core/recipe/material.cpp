#include "recipe/material.h"

#include "base/lists.h"
#include "base/wording.h"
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

constexpr BuiltIn builtInTextures[] = {{"checker", "Checker"}, {"dim_checker", "Dim checker"},
                                       {"white", "White"},     {"grey", "Grey"},
                                       {"black", "Black"},     {"flat_normal", "Flat normal map"}};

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

tl::unexpected<Error> unknownSource(ParameterKind kind, std::string_view word)
{
    return fail(Code::invalidRequest, "\"{}\" is not built in{}.{}", word,
                kind == ParameterKind::mesh           ? ", and is not a .gltf or .glb file"
                : kind == ParameterKind::texture      ? ", and is not a PNG or JPEG file"
                : kind == ParameterKind::vertexShader ? ""
                                                      : ", and is not a number",
                didYouMean(word, mapped<std::string>(builtInsFor(kind), &BuiltIn::name)));
}

} // namespace

std::span<const BuiltIn> builtInsFor(ParameterKind kind)
{
    constexpr std::span<const BuiltIn> lists[] = {builtInMeshes, builtInVertexShaders, builtInInputs, builtInTextures,
                                                  builtInConstants};
    return lists[static_cast<std::size_t>(kind)];
}

const BuiltIn* findBuiltIn(ParameterKind kind, std::string_view name)
{
    const auto all = builtInsFor(kind);
    return findIn(all, name, &BuiltIn::name);
}

std::optional<ParameterKind> kindOfAsset(std::string_view fileName)
{
    const std::string name = pso::lowerCase(fileName);
    if (name.ends_with(".gltf") || name.ends_with(".glb"))
        return ParameterKind::mesh;
    if (name.ends_with(".png") || name.ends_with(".jpg") || name.ends_with(".jpeg"))
        return ParameterKind::texture;
    return std::nullopt;
}

Result<MaterialSetting> MaterialSetting::parse(ParameterKind kind, std::string name, std::span<const std::string> words)
{
    MaterialSetting setting{kind, std::move(name)};
    if (words.empty())
        return fail(Code::invalidRequest, "It has no value.");
    if (kind >= ParameterKind::input && numberIn(pso::trimmed(words[0]))) {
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
    const bool isAllowed = kind == ParameterKind::texture
                               ? setting.option == srgbOption || setting.option == linearOption
                               : builtIn && builtIn->isMatrix && setting.option == transposedOption;
    if (!isAllowed || words.size() > 2)
        return fail(Code::invalidRequest,
                    "\"{}\" cannot follow \"{}\". A texture can be \"{}\" or \"{}\", and a matrix \"{}\".",
                    words.back(), words[0], srgbOption, linearOption, transposedOption);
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
