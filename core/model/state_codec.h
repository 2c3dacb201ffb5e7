#pragma once

#include "base/codec.h"
#include "model/vocabulary.h"

#include <psokiln/pso/pipeline.h>

/// A pipeline, or its state, in a message to the worker.
namespace psokiln {

template <> struct StoredAs<PipelineState> {
    using Stored = std::tuple<PipelineKind, Api, pso::PerSlot<Blob>>;

    static Stored to(const PipelineState& state);
    static PipelineState from(const Stored& stored);
};

KILN_RECORD(pso::PipelineDescription, state, shaders, bindings, pass);

} // namespace psokiln
