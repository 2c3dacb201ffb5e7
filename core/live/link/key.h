#pragma once

#include <psokiln/pso/manifest.h>
#include <psokiln/pso/state.h>

namespace psokiln::live {

/// Stands for a pipeline's content, and so is the same in every run.
using Key = pso::ContentId;

/// Of its hints, only the flags that change what it can be drawn with count, such as that for a feedback loop.
Key keyOf(const pso::Manifest& manifest, const pso::State& hints);

} // namespace psokiln::live
