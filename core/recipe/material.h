#pragma once

#include "base/result.h"

#include <optional>
#include <span>

/// What a preview feeds a pipeline's shaders with. Recipes keep it, and archives never do.
namespace psokiln {

enum class ParameterKind : std::uint8_t { mesh, vertexShader, input, texture, constant, sampler };

/// Something that the preview can supply by itself.
struct BuiltIn {
    std::string_view name;
    std::string_view label;
    bool isMatrix = false;
};
std::span<const BuiltIn> builtInsFor(ParameterKind kind);
const BuiltIn* findBuiltIn(ParameterKind kind, std::string_view name);

inline constexpr std::string_view transposedOption = "transposed";
inline constexpr std::string_view srgbOption = "srgb";
inline constexpr std::string_view linearOption = "linear"; ///< Both a colour space and a filter.
inline constexpr std::string_view pointOption = "point";

/// The built-in texture that stands for those which the mesh's own materials have for a slot.
inline constexpr std::string_view fromMesh = "from_mesh";

/// The value of one parameter: a built-in, a file, or numbers.
struct MaterialSetting {
    ParameterKind kind = ParameterKind::constant;
    std::string name;   ///< The name of the input, texture, constant or sampler.
    std::string source; ///< A built-in's name, or a file. Empty for numbers.
    std::vector<double> numbers;
    std::string option;

    /// Reads numbers, or a source and perhaps an option. An error gives the nearest spelling.
    static Result<MaterialSetting> parse(ParameterKind kind, std::string name, std::span<const std::string> words);
    /// Reads NAME=VALUE, with commas between the value's words. A mesh and a vertex shader have no name.
    static Result<MaterialSetting> parse(ParameterKind kind, std::string_view assignment);

    bool isFile() const { return !source.empty() && !findBuiltIn(kind, source); }
    bool isFor(const MaterialSetting& other) const { return kind == other.kind && name == other.name; }
    /// One number stands for all components. Otherwise those that are left out are 0, and 1 for the fourth.
    double component(std::size_t index) const;

    bool operator==(const MaterialSetting&) const = default;
};

using Material = std::vector<MaterialSetting>;

const MaterialSetting* findSetting(const Material& material, const MaterialSetting& sameParameter);
/// Replaces the parameter's setting, or adds one. Settings stay in the order of their kinds, as recipes write them.
void assign(Material& material, const MaterialSetting& setting);

/// Those of the files that a mesh or a texture can be, as in ".png". Other kinds have none.
std::span<const std::string_view> extensionsFor(ParameterKind kind);
/// A mesh or a texture, by the extension.
std::optional<ParameterKind> kindOfAsset(std::string_view fileName);

} // namespace psokiln
