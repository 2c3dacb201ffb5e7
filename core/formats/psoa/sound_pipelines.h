#pragma once

#include "formats/psoa/component_reader.h"

namespace psokiln::psoa {

/// Reads the pipelines on every core, for the usual file in which nothing is wrong. At the first thing that is, it
/// gives false and adds none: finding out why takes one pass in order. The components must all be sound.
Result<bool> readSoundPipelines(const layout::Directory& directory, const ReadComponents& components, Archive& archive,
                                Job& job);

/// The same checks and those of shaders' digests, but it only shows each pipeline to `visit`, if there is one.
Result<bool> skimSoundPipelines(const layout::Directory& directory, const ReadComponents& components,
                                const Archive& archive, const PipelineVisitor& visit, Job& job);

} // namespace psokiln::psoa
