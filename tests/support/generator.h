#pragma once

#include "model/archive.h"

namespace psokiln::test {

/// A made-up game, the same for the same count: materials of four pipelines that differ in derivable state, one of
/// them a variant. There is a pixel shader for every 20 pipelines and a vertex shader for every 200.
Archive generateArchive(PipelineIndex pipelines);

/// Of a generated archive. One pipeline in a hundred has other state, and one in a hundred another shader.
Archive nextBuildOf(Archive archive);

} // namespace psokiln::test
