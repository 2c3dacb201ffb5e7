#pragma once

#include "model/archive.h"
#include "recipe/features.h"
#include "recipe/pipeline_factory.h"

#include <set>

namespace psokiln {

struct Resolved {
    Archive archive;
    std::set<std::string> removedFromMatrices;
    std::vector<MatrixEntry> matricesWithoutBases;
    std::vector<Error> errors; ///< The archive lacks the entries that these are about.
};

/// The archive that a recipe describes: what it imports, with its names, pipelines, edits, variants and matrices.
/// An entry replaces an imported pipeline of the same name, so baking over an import changes nothing here.
Result<Resolved> resolve(const Recipe& recipe, const Combinations& combinations, const Archive& imported,
                         PipelineFactory& factory, Job& job);

/// True if resolve() is sure to make the same of `trimmed` as of `imported`. `trimmed` is that, resolved with only the
/// recipe's removals.
bool mayRemoveFirst(const Recipe& recipe, const Combinations& combinations, const Archive& imported,
                    const Archive& trimmed);

/// Why an edit cannot give the pipeline other shaders. Empty if it can.
std::string whyNoTakeOver(const Archive& archive, const Pipeline& pipeline);

} // namespace psokiln
