#pragma once

#include "model/archive.h"

/// What the defines of pipelines that were compiled from source do to their code.
namespace psokiln {

/// The pipeline's define of this name. Null if it has none.
const std::string* findKeyword(const Pipeline& pipeline, std::string_view name);
/// "4" for "LIGHTS=4", and "1" for "WET".
std::string_view valueOfKeyword(std::string_view keyword);

/// "surface.hlsl:rock+WET", taken apart.
struct StageSource {
    std::string entry; ///< The file and its entry point. Empty if they are not known.
    std::vector<std::string> defines;
};
StageSource sourceOfStage(const Archive& archive, const Pipeline& pipeline, Stage stage);

/// The pipelines of one material and the same sources that differ only in one keyword.
struct KeywordUse {
    struct Pair {
        PipelineIndex without; ///< If all have the keyword, the first of them.
        PipelineIndex with;
    };
    struct Saving {
        std::uint64_t shaders = 0;
        std::uint64_t bytes = 0;
    };

    std::string name;
    std::vector<Pair> pairs; ///< Never empty.

    bool changesCode(const Archive& archive) const;
    /// An estimate of what one module with a specialization constant would save over a module for each value. Nothing
    /// unless the code is SPIR-V, and the keyword changes it but leaves the vertex layout alone.
    std::optional<Saving> savingAsConstant(const Archive& archive) const;
    /// A sentence or two on one of those. Often empty.
    std::string describe(const Archive& archive) const;
};

/// In order of their names.
std::vector<KeywordUse> keywordUses(const Archive& archive, std::span<const PipelineIndex> pipelines);

/// True for the slots whose content follows from a pipeline's sources and defines.
bool followsKeywords(Slot slot);
/// For each pipeline, one with the same sources whose content of that slot is what its own would be if it had the
/// defines of the first of them. Where that cannot be told, it is the pipeline itself.
std::vector<PipelineIndex> standInsFor(const Archive& archive, Slot slot);

} // namespace psokiln
