#pragma once

#include "formats/foz/payload.h"

namespace psokiln::foz {

/// A pipeline record's state, with its references still as keys. A key of 0 refers to nothing.
struct DecodedPipeline {
    PipelineState state;
    pso::PerStage<Key> modules{};
    std::vector<Key> attachedModules;
    std::vector<Key> layouts; ///< More than one if it is linked from libraries that each have a part.
    Key renderPass = 0;
    std::vector<Key> libraries;
    Key base = 0;                   ///< The key of a derivative's base.
    std::uint32_t libraryParts = 0; ///< Which parts of a pipeline it is. 0 for a whole one.
    std::string bakedName;
};

/// Nothing if a reference or a stage is malformed. Any other surprise is kept as an extra.
std::optional<DecodedPipeline> decodePipeline(const Payload& payload);

} // namespace psokiln::foz
