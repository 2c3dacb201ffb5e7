#pragma once

#include "recipe/recipe.h"

/// One entry as a whole material: a pipeline for each combination of its passes, vertex layouts and features.
namespace psokiln {

/// For the features and the matrices of a recipe together.
inline constexpr std::uint64_t maxCombinations = 1'000'000;
inline constexpr std::size_t maxAxes = 64;

/// What exclusions call the two axes that are no features.
inline constexpr std::string_view passAxis = "pass";
inline constexpr std::string_view layoutAxis = "layout";

/// The passes, the vertex layouts and then the features. An entry without passes or layouts has one, with no name.
std::vector<Feature> axesOf(const PipelineEntry& entry);
/// Refuses a name that cannot be a define, and values that are missing or repeated.
Result<> checkFeature(const Feature& feature);
/// The value of a feature that stands for this define.
std::string valueOfDefine(std::string_view define);

struct Combination {
    std::string name;
    std::string material;               ///< The name of its entry.
    std::vector<std::uint32_t> choices; ///< The position of its value on each of that entry's axes.

    std::size_t pass() const { return choices[0]; }
    std::size_t layout() const { return choices[1]; }
};

/// Those that are not excluded, starting from the first value of every axis. Fails if there are none, or too many.
Result<std::vector<Combination>> combinationsOf(const PipelineEntry& entry);
/// The entry for that one pipeline. The features that it has are among its `defines`.
PipelineEntry entryFor(const PipelineEntry& material, const Combination& combination);
/// The defines of such an entry and of its stages, in order.
std::vector<std::string> keywordsOf(const PipelineEntry& entry);

/// Every pipeline that a recipe makes from shader files. An entry without axes is its own one combination.
class Combinations {
public:
    /// Fails if two pipelines would have one name.
    static Result<Combinations> of(const Recipe& recipe);

    const std::vector<Combination>& all() const { return m_all; }
    /// Null if the recipe does not make a pipeline of this name from shader files.
    const Combination* find(const std::string& name) const;
    std::span<const Combination> ofMaterial(const std::string& material) const;
    /// How many there are of entries with axes, which is what the limit counts.
    std::uint64_t multiplied() const { return m_multiplied; }

private:
    std::vector<Combination> m_all;
    std::unordered_map<std::string, std::size_t> m_places;
    std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> m_spans;
    std::uint64_t m_multiplied = 0;
};

/// Only its own name, if its combinations cannot be worked out.
std::vector<std::string> namesMadeBy(const PipelineEntry& entry);

/// Gives the entry these features. Its exclusions follow: a feature that goes counts as off, or if it never was, as its
/// first value. A stage's own define of a feature's name goes, since it would win.
void setFeatures(PipelineEntry& entry, std::vector<Feature> features);
/// Leaves the feature only the first of its values that any combination has.
void cutFeature(PipelineEntry& entry, const std::string& name);
/// The exclusion that keeps two features from both being on. One that is never off counts as off at its first value.
Exclusion exclusionOf(const Feature& one, const Feature& other);
/// Adds as few exclusions as it finds for those combinations to go, and all others to stay.
void exclude(PipelineEntry& entry, const std::function<bool(const Combination&)>& goes);

} // namespace psokiln
