#pragma once

#include <psokiln/pso/pipeline.h>

#include <fmt/format.h>

namespace psokiln::runtime {

/// The description with each of the groups in place of its own. It shares the shaders.
inline pso::Result<pso::PipelineDescription> withGroups(pso::PipelineDescription description,
                                                        std::span<const pso::State> groups)
{
    KILN_CHECK(pso::checkDerivable(description.state.kind, groups));
    for (const pso::State& group : groups) {
        pso::State& own = description.state.group(group.slot());
        own = pso::switchesBiasOn(group, own) ? pso::withBiasOn(group) : group;
    }
    description.state.deriveImpliedSwitches();
    return description;
}

/// Hashes its shaders, its bindings, its pass, and those groups of state for which `counts` holds.
pso::ContentId hashOf(const pso::PipelineDescription& description, const auto& counts)
{
    pso::PerSlot<pso::ContentId> ids{};
    for (const pso::Stage stage : pso::allStages)
        ids[pso::instructionsSlot(stage)] = pso::contentId(description.shaders[stage].view());
    for (const pso::Slot slot : pso::allSlots) {
        if (pso::holdsState(slot) && counts(slot) && !description.state.group(slot).empty())
            ids[slot] = pso::contentId(description.state.group(slot).encode());
    }
    ids[pso::Slot::bindings] = pso::contentId(description.bindings.view());
    ids[pso::Slot::pass] = pso::contentId(description.pass.view());
    return pso::contentIdOf(ids);
}

/// Fails unless it is a graphics or a compute pipeline of this API.
inline pso::Result<> checkKind(const pso::PipelineState& state, pso::Api api)
{
    if (state.api != api)
        return pso::fail(pso::ErrorCode::wrongTarget,
                         fmt::format("It is a {} pipeline, not a {} one.", label(state.api), label(api)));
    if (state.kind == pso::PipelineKind::rayTracing)
        return pso::fail(pso::ErrorCode::unsupported, "This library cannot create ray-tracing pipelines.");
    return {};
}

} // namespace psokiln::runtime
