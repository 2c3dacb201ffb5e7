#include <psokiln/pso/pipeline_state.h>
#include <psokiln/pso/pixel_formats.h>

#include <algorithm>

namespace psokiln::pso {
namespace {

bool blendsLikeFirstTarget(const PipelineState& state, int target)
{
    static constexpr std::array patterns{"blend.rt#.enable",   "blend.rt#.src",       "blend.rt#.dst",
                                         "blend.rt#.op",       "blend.rt#.src_alpha", "blend.rt#.dst_alpha",
                                         "blend.rt#.op_alpha", "blend.rt#.write_mask"};
    return std::ranges::all_of(
        patterns, [&](std::string_view pattern) { return state.get(pattern, target) == state.get(pattern, 0); });
}

} // namespace

PipelineState::PipelineState(PipelineKind pipelineKind, Api pipelineApi) : kind(pipelineKind), api(pipelineApi)
{
    for (const Slot slot : allSlots)
        m_groups[slot] = State(slot);
}

PipelineState PipelineState::defaults(PipelineKind kind, Api api, int targets)
{
    PipelineState state(kind, api);
    const auto setDefault = [&](const Field& each) {
        if (each.existsIn(api))
            state.set(each, Value::of(each.type == FieldType::format ? PixelFormat(api, 0).bits() : each.defaultBits));
    };
    setDefault(field("node_mask"));
    setDefault(field("flags"));
    if (kind != PipelineKind::graphics)
        return state;

    for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil})
        state.group(slot) = State::defaults(slot, api, traits(api).knowsItsPass ? targets : maxTargets);
    for (const Field& each : allFields()) {
        if (each.slot == Slot::targets && (!each.path.starts_with("targets.rt") || each.index < targets))
            setDefault(each);
    }
    state.set(field("targets.count"), Value::of(static_cast<std::uint32_t>(targets)));
    for (const auto* path : {"vertex.count", "topology", "strip_cut", "primitive_restart", "views.mask",
                             "viewport.count", "viewport.scissor_count"})
        setDefault(field(path));
    if (traits(api).hasDynamicState) {
        state.set(field("viewport.rectangles"), {.dynamic = true});
        state.set(field("viewport.scissors"), {.dynamic = true});
    }
    return state;
}

void PipelineState::setComponent(Slot slot, ContentId id)
{
    const auto stage = stageOf(slot);
    set(stage ? field("shader.#", static_cast<int>(*stage)) : field(name(slot)), Value::ofText(toString(id)));
}

// "No limit" is not stored, so pipelines from formats without limits equal those that leave them alone.
const Value& PipelineState::get(const Field& field) const
{
    static const Value noLimit = Value::of(0);
    const Value& value = m_groups[field.slot].get(field);
    if (field.slot != Slot::limits || value.stored)
        return value;
    const Stage stage = field.path.starts_with("limits.cs.") ? Stage::cs : static_cast<Stage>(field.index);
    return hasStage(stage) ? noLimit : value;
}

void PipelineState::set(const Field& field, Value value)
{
    m_groups[field.slot].set(field, field.slot == Slot::limits && value.bits == 0 ? Value() : std::move(value));
}

bool PipelineState::isOn(std::string_view pattern, int index) const
{
    const Value& value = get(pattern, index);
    return value.isFixed() && value.bits != 0;
}

bool PipelineState::isOff(std::string_view pattern, int index) const
{
    const Value& value = get(pattern, index);
    return value.isFixed() && value.bits == 0;
}

std::string_view PipelineState::choice(std::string_view pattern, int index) const
{
    const Field& chosen = field(pattern, index);
    const Value& value = get(chosen);
    const Choice* found = value.isFixed() && chosen.choices ? chosen.choices->at(value.bits) : nullptr;
    return found ? found->name : std::string_view();
}

std::string_view PipelineState::whyIgnored(const Field& field) const
{
    return field.ignoredWhen && get(field).isFixed() ? field.ignoredWhen(*this, field.index) : std::string_view();
}

void PipelineState::deriveImpliedSwitches()
{
    if (!traits(api).hasBiasSwitch && get("raster.depth_bias").stored) {
        const bool biased = get("raster.depth_bias").real() != 0 || get("raster.slope_bias").real() != 0;
        set(field("raster.bias_enable"), Value::of(biased));
    }
    if (!traits(api).hasIndependentBlendSwitch && get("blend.rt0.logic_enable").stored) {
        bool differ = false;
        for (int target = 1; target < maxTargets && get("blend.rt#.enable", target).stored; ++target)
            differ = differ || !blendsLikeFirstTarget(*this, target);
        set(field("blend.independent"), Value::of(differ));
    }
}

} // namespace psokiln::pso
