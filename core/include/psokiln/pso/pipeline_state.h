#pragma once

#include <psokiln/pso/checksum.h>
#include <psokiln/pso/state.h>

namespace psokiln::pso {

/// Every field of one pipeline, decoded.
class PipelineState {
public:
    PipelineKind kind;
    Api api;

    explicit PipelineState(PipelineKind pipelineKind = PipelineKind::graphics, Api pipelineApi = Api::d3d12);

    /// A pipeline with D3D12's defaults and no shaders, drawing to `targets` colour targets.
    static PipelineState defaults(PipelineKind kind, Api api, int targets);

    const State& group(Slot slot) const { return m_groups[slot]; }
    State& group(Slot slot) { return m_groups[slot]; }

    /// Records which blob fills a slot that holds no State: a shader, the bindings or the pass.
    void setComponent(Slot slot, ContentId id);
    bool hasStage(Stage stage) const { return !m_groups[instructionsSlot(stage)].empty(); }

    const Value& get(const Field& field) const;
    void set(const Field& field, Value value);

    // Shorthands that take the patterns of field().
    const Value& get(std::string_view pattern, int index = 0) const { return get(field(pattern, index)); }
    bool isOn(std::string_view pattern, int index = 0) const;               ///< Fixed, and not zero.
    bool isOff(std::string_view pattern, int index = 0) const;              ///< Fixed, and zero.
    std::string_view choice(std::string_view pattern, int index = 0) const; ///< Empty unless fixed and known.

    /// Why a fixed field has no effect. Empty if it has one.
    std::string_view whyIgnored(const Field& field) const;

    /// Sets the switches that this API lacks from the data that implies them.
    void deriveImpliedSwitches();

    bool operator==(const PipelineState&) const = default;

private:
    PerSlot<State> m_groups;
};

} // namespace psokiln::pso
