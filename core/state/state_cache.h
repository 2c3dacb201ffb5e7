#pragma once

#include "model/archive.h"
#include "state/settings.h"

namespace psokiln {

/// A pipeline's state as its components, none of them decoded. It lasts until its archive is changed.
struct EncodedState {
    PipelineKind kind;
    Api api;
    pso::PerSlot<const pso::Component*> components{}; ///< Null for an empty slot, and for a damaged group.

    static EncodedState of(const Archive& archive, const Pipeline& pipeline);
    ContentId idOf(Slot slot) const { return components[slot] ? components[slot]->id : ContentId(); }
};

/// Derives and compares state once for each distinct group, however many pipelines have it. For one thread.
///
/// Whether a field is ignored or locked depends only on its own group and on the pipeline's context: its kind, API,
/// stages, targets and options, and whether the rasterizer discards. The hints can lock it too.
class StateCache {
public:
    ContentId contextOf(const EncodedState& state);
    /// The context and these groups. Other groups are left empty.
    PipelineState decode(const EncodedState& state, const SlotSet& groups);

    Result<pso::FieldValues> overridesFor(const EncodedState& base, const Settings& settings);
    /// The cache owns the new groups.
    EncodedState derive(const EncodedState& base, const pso::FieldValues& overrides);

    /// Equal for two pipelines exactly if they have no difference in effect.
    ContentId effectOf(const EncodedState& state);
    /// The effect of a variant with these settings. Nothing if the base cannot take them.
    std::optional<ContentId> effectWith(const EncodedState& base, const Settings& settings);

private:
    const Value& discardOf(const EncodedState& state);

    std::unordered_map<ContentId, Value> m_discards; // Keyed by rasterizer group.
    std::unordered_map<ContentId, pso::Component> m_derived;
    std::unordered_map<ContentId, ContentId> m_effects;
    ContentId m_lastBaseKey{};
    PipelineState m_lastBase;
};

/// Stands for those of the values that belong to a slot.
ContentId keyOfValues(const pso::FieldValues& values, Slot slot);

} // namespace psokiln
