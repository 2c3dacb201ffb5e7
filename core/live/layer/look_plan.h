#pragma once

#include "live/link/messages.h"
#include "runtime/vulkan/variant_states.h"

namespace psokiln::live {

/// What it takes to draw a pipeline as the recorder wishes.
struct LookPlan {
    /// To be bound in its place, with the same dynamic states. Nothing if the game's own will do.
    std::optional<pso::PipelineDescription> twin;
    /// The values to put in place of those that the game sets at draw time, and the states that they are a part of.
    pso::FieldValues overrides;
    vulkan::VariantStates::Set overridden = 0;
};

/// An error's message says why the wish cannot be met.
pso::Result<LookPlan> planLook(const pso::PipelineDescription& original, const Wish& wish);

} // namespace psokiln::live
