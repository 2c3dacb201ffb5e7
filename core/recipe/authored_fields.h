#pragma once

#include "recipe/project.h"

/// The fields that no variant can change, but that a pipeline made from shader files chooses for itself.
namespace psokiln {

/// Targets, samples, topology and the vertex layout.
bool isAuthored(const Field& field);

/// `now` is the state that the entry gives as it is.
void setAuthored(PipelineEntry& entry, const PipelineEntry& defaults, const PipelineState& now, const Setting& setting);

/// That of the pipeline, or of its last base. Null for one that was imported.
const Combination* combinationOf(const Project& project, const Pipeline& pipeline);
/// The entry that makes the pipeline, or its last base, from shader files. Null for one that was imported.
const PipelineEntry* entryOf(const Project& project, const Pipeline& pipeline);

/// True if the recipe makes each from shader files, and none is a variant.
bool areAuthored(const Project& project, std::span<const PipelineIndex> pipelines);

} // namespace psokiln
