#include "model/state_codec.h"

namespace psokiln {

auto StoredAs<PipelineState>::to(const PipelineState& state) -> Stored
{
    pso::PerSlot<Blob> groups;
    for (const Slot slot : pso::allSlots)
        groups[slot] = state.group(slot).empty() ? Blob() : state.group(slot).encode();
    return {state.kind, state.api, std::move(groups)};
}

PipelineState StoredAs<PipelineState>::from(const Stored& stored)
{
    const auto& [kind, api, groups] = stored;
    PipelineState state(kind, api);
    for (const Slot slot : pso::allSlots) {
        if (groups[slot].empty())
            continue;
        if (pso::holdsState(slot))
            state.group(slot) = State::decode(groups[slot]).value();
        else
            state.setComponent(slot, {});
    }
    return state;
}

} // namespace psokiln
