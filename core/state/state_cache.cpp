#include "state/state_cache.h"

#include "base/json_document.h"
#include "base/lists.h"
#include "state/field_listing.h"

namespace psokiln {
namespace {

State decodeGroup(const EncodedState& state, Slot slot)
{
    const pso::Component* component = state.components[slot];
    return component ? State::decode(component->bytes().view()).value_or(State(slot)) : State(slot);
}

ContentId numberAsId(auto number)
{
    return ContentId{static_cast<std::uint64_t>(number)};
}

/// 0 if nothing in it has an effect, as for an empty slot.
ContentId effectOfGroup(const PipelineState& state, Slot slot)
{
    Blob effect;
    pso::ByteWriter out(effect);
    for (const ListedField& listed : listFields(state, slot)) {
        if (listed.hasEffect()) {
            out.text(listed.path);
            out.text(canonicalJson(listed.text()));
        }
    }
    return effect.empty() ? ContentId() : pso::contentId(effect);
}

} // namespace

EncodedState EncodedState::of(const Archive& archive, const Pipeline& pipeline)
{
    EncodedState state{pipeline.kind, pipeline.api};
    for (const Slot slot : pso::allSlots) {
        if (pipeline.components[slot] == noComponent)
            continue;
        if (const Component& component = archive.components[pipeline.components[slot]];
            isUsable(component.status) || !pso::holdsState(slot))
            state.components[slot] = &component;
    }
    return state;
}

const Value& StateCache::discardOf(const EncodedState& state)
{
    return remembered(m_discards, state.idOf(Slot::rasterizer),
                      [&] { return decodeGroup(state, Slot::rasterizer).get(pso::field("raster.discard")); });
}

ContentId StateCache::contextOf(const EncodedState& state)
{
    const Value& discard = discardOf(state);
    std::array<std::uint8_t, 8> small{static_cast<std::uint8_t>(state.kind), static_cast<std::uint8_t>(state.api),
                                      discard.isFixed(), discard.bits != 0};
    for (const Stage stage : pso::allStages)
        small.back() |= state.components[pso::instructionsSlot(stage)] ? 1U << static_cast<int>(stage) : 0;
    return pso::contentIdOf(
        std::array{std::bit_cast<ContentId>(small), state.idOf(Slot::targets), state.idOf(Slot::options)});
}

PipelineState StateCache::decode(const EncodedState& state, const SlotSet& groups)
{
    PipelineState decoded(state.kind, state.api);
    for (const Slot slot : pso::allSlots) {
        if (pso::holdsState(slot) && (groups[slot] || slot == Slot::targets || slot == Slot::options))
            decoded.group(slot) = decodeGroup(state, slot);
        else if (pso::kindOf(slot) == ComponentKind::shader && state.components[slot])
            decoded.set(*pso::fieldsOf(slot).front(), Value::ofText("any"));
    }
    if (const Value& discard = discardOf(state); !groups[Slot::rasterizer] && discard.isFixed())
        decoded.set(pso::field("raster.discard"), Value::of(discard.bits != 0));
    return decoded;
}

Result<pso::FieldValues> StateCache::overridesFor(const EncodedState& base, const Settings& settings)
{
    const ContentId key = pso::contentIdOf(std::array{contextOf(base), base.idOf(Slot::limits), base.idOf(Slot::blend),
                                                      base.idOf(Slot::rasterizer), base.idOf(Slot::depthStencil),
                                                      base.idOf(Slot::hints)});
    if (std::exchange(m_lastBaseKey, key) != key)
        m_lastBase = decode(
            base, slotsWhere([&](Slot slot) { return pso::isDerivable(base.kind, slot) || slot == Slot::hints; }));
    return psokiln::overridesFor(m_lastBase, settings);
}

EncodedState StateCache::derive(const EncodedState& base, const pso::FieldValues& overrides)
{
    EncodedState variant = base;
    for (const Slot slot : pso::allSlots) {
        if (!pso::isDerivable(base.kind, slot))
            continue;
        const std::array key{numberAsId(base.api), numberAsId(slot), base.idOf(slot), keyOfValues(overrides, slot)};
        const pso::Component& derived = remembered(m_derived, pso::contentIdOf(key), [&] {
            PipelineState state(base.kind, base.api);
            state.group(slot) = decodeGroup(base, slot);
            applyOverrides(state, overrides);
            const State& group = state.group(slot);
            return group.empty() ? pso::Component()
                                 : pso::Component::of(pso::kindOf(slot), SharedBytes(group.encode()));
        });
        variant.components[slot] = derived.size > 0 ? &derived : nullptr;
    }
    return variant;
}

ContentId StateCache::effectOf(const EncodedState& state)
{
    const ContentId context = contextOf(state);
    pso::PerSlot<ContentId> effects{};
    for (const Slot slot : pso::allSlots) {
        if (!pso::holdsState(slot))
            effects[slot] = state.idOf(slot);
        else if (slot == Slot::limits || (state.components[slot] && slot != Slot::hints)) // Unstored limits are 0.
            effects[slot] = remembered(m_effects, pso::contentIdOf(std::array{context, state.idOf(slot)}), [&] {
                return effectOfGroup(decode(state, slotsWhere(std::bind_front(std::equal_to(), slot))), slot);
            });
    }
    return pso::contentIdOf(effects);
}

std::optional<ContentId> StateCache::effectWith(const EncodedState& base, const Settings& settings)
{
    const auto overrides = overridesFor(base, settings);
    return overrides ? std::optional(effectOf(derive(base, *overrides))) : std::nullopt;
}

ContentId keyOfValues(const pso::FieldValues& values, Slot slot)
{
    ContentId key{};
    for (const auto& [id, value] : values) {
        if (const Field* field = pso::findField(id); field && field->slot == slot) {
            const std::uint64_t flags = (value.stored ? 1U : 0U) | (value.dynamic ? 2U : 0U);
            key = pso::contentIdOf(std::array{key, ContentId{flags << 48 | std::uint64_t{id} << 32 | value.bits}});
        }
    }
    return key;
}

} // namespace psokiln
