#pragma once

#include "bake/pipeline_factory.h"
#include "model/archive.h"

namespace psokiln {

/// The archive that a recipe describes: what it imports, with its names, pipelines, edits, variants and matrices.
/// An entry replaces an imported pipeline of the same name, so baking over an import changes nothing here.
Result<Archive> resolve(const Recipe& recipe, const Archive& imported, PipelineFactory& factory, Job& job);

} // namespace psokiln
