#pragma once

#include "compare/nearest.h"
#include "formats/logged_miss.h"

namespace psokiln {

/// What a log reports, once or many times, with what the recordings know of it.
struct Miss {
    LoggedMiss logged;
    std::uint64_t count = 0;
    /// Several where the log gives only shaders, those that the bundle lacks first. None if it was not recorded.
    std::vector<PipelineIndex> pipelines;
    std::size_t inBundle = 0; ///< How many of those.
    std::string name;         ///< The first pipeline's name, or else what the log says.
    std::vector<std::string> materials;
    PipelineIndex nearest = noPipeline; ///< In the bundle, if one was given and has any of its shaders.
    /// How it differs from `nearest`. Every stored value counts, as in an engine's key.
    std::vector<FieldPair> differences;
};

/// The most frequent first, and what was precached last. `bundle` may be null.
Result<std::vector<Miss>> explainMisses(std::span<const LoggedMiss> logged, const Archive& recorded,
                                        const Archive* bundle, Job& job);

} // namespace psokiln
