#pragma once

#include "recipe/features.h"
#include "recipe/presets.h"
#include "state/field_diff.h"
#include "state/state_cache.h"

#include <unordered_set>

namespace psokiln {

inline constexpr std::string_view unchangedAxisValue = "base";

struct MatrixExpansion {
    std::vector<VariantEntry> variants;
    std::uint64_t bases = 0;
    std::optional<Finding> unfit;     ///< On the matches of a query that cannot take every combination.
    std::vector<std::string> removed; ///< The names that it would make, had the recipe not removed them.
};

/// Expands a recipe's matrices, in order, while their variants are added to an archive.
class MatrixExpander {
public:
    /// Refuses matrices that have more than maxCombinations between them and the features, before it makes any. It
    /// passes over listed bases that are `missing`, whose absence has been explained.
    static Result<MatrixExpander> of(const Recipe& recipe, const Combinations& made, const Archive& archive,
                                     std::unordered_set<std::string> missing = {});

    /// The variants that a matrix adds. Names that the recipe defines or removes are left to it.
    Result<MatrixExpansion> expand(std::size_t matrixIndex);

private:
    /// One value of every axis.
    struct Cell {
        std::string pattern; ///< The variant's name, with only {base} left to fill in.
        Settings state;
        bool isBaseItself = true; ///< Every axis is unchanged, so there is no variant to make.
    };

    MatrixExpander(const Recipe& recipe, const Combinations& made, const Archive& archive,
                   std::unordered_set<std::string> missing);
    Result<std::vector<Cell>> combine(const MatrixEntry& matrix) const;
    Result<std::vector<PipelineIndex>> basesOf(std::size_t matrixIndex) const;
    std::string nameOf(PipelineIndex base, const Cell& combination) const;
    Result<> requireUnused(const std::string& name, PipelineIndex base) const;
    void dropEarlierBakes(Comparison comparison);
    ContentId keyOf(const EncodedState& state, Comparison comparison);

    const Recipe& m_recipe;
    const Archive& m_archive;
    std::unordered_set<std::string> m_missing;
    Presets m_presets{m_recipe};
    StateCache m_states;
    std::unordered_set<std::string_view> m_removed;
    std::unordered_set<std::string_view> m_decided; // Those, and the recipe's own variants.
    std::unordered_set<std::string_view> m_ownPipelines;
    std::vector<std::vector<PipelineIndex>> m_matches; // What each matrix's query matches.
    std::vector<std::vector<Cell>> m_combinations;
    std::unordered_map<std::string, const Settings*> m_made;
    bool m_bakesOverImport = m_recipe.bakesOverImport();
};

} // namespace psokiln
