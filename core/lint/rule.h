#pragma once

#include "lint/lint.h"

#include <psokiln/pso/pixel_formats.h>

/// The tools for writing a lint rule. Private to this folder.
namespace psokiln::lint {

struct Rule;

/// All that rules may read of a pipeline.
struct Subject {
    EncodedState state;
    ContentId context;
    pso::PerStage<const ReflectedShader*> shaders{};
    std::optional<EncodedState> base;
    pso::FieldValues overrides;
};

/// What a rule sees: a pipeline's context, as StateCache has it, and the slots that its RuleSet reads.
class Check {
public:
    Check(const Subject& subject, const SlotSet& slots, StateCache& states);

    const SlotSet& slots;
    const PipelineState state;
    const pso::ApiTraits& api;

    std::vector<Finding> run(std::span<const Rule> rules);

    /// Fixed, and not ignored.
    bool counts(std::string_view pattern, int index = 0) const;
    bool isOn(std::string_view pattern, int index = 0) const
    {
        return counts(pattern, index) && state.isOn(pattern, index);
    }
    std::uint32_t number(std::string_view pattern, int index = 0) const
    {
        return state.get(pattern, index).isFixed() ? state.get(pattern, index).bits : 0;
    }
    pso::PixelFormat format(std::string_view pattern, int index = 0) const
    {
        return pso::PixelFormat(number(pattern, index));
    }
    bool has(Stage stage) const { return state.hasStage(stage); }
    const Reflection* shader(Stage stage) const
    {
        return slots[pso::instructionsSlot(stage)] ? m_subject.shaders[stage] : nullptr;
    }
    /// The slot is that of the bindings or of the pass.
    SharedBytes bytesOf(Slot slot) const;
    /// A variant's overrides that differ from its base. Only for a RuleSet that readsOverrides.
    pso::FieldValues changes() const;
    int targetCount() const
    {
        return static_cast<int>(std::min<std::uint32_t>(number("targets.count"), pso::maxTargets));
    }
    int attributeCount() const
    {
        return static_cast<int>(std::min<std::uint32_t>(number("vertex.count"), pso::maxVertexInputs));
    }
    /// The index of the blend settings that apply to a target.
    int blendEntry(int target) const
    {
        return api.hasIndependentBlendSwitch && state.isOff("blend.independent") ? 0 : target;
    }
    /// True if that entry has blending on. Drivers check it even where no channel is written.
    bool blends(int entry) const;
    /// What the pixel shader outputs to a colour target. Null if it has no such output, or is not known.
    const Signal* outputTo(int target) const;
    /// True unless the pixel shader is known to leave the target alone.
    bool mayWrite(int target) const;

    class Report {
    public:
        explicit Report(BrokenRule& broken) : m_broken(broken) {}
        /// Sets the marked field, or another with the same index.
        Report fixedBy(std::string_view value, std::string_view pattern = {}) const;
        Report fixedByReset() const;
        /// For a case of the rule that the sources leave in doubt.
        Report onlyWarnsIf(bool isDoubtful) const;
        /// Lowers the severity, for a case that is legal and common.
        Report onlyNotes() const;

    private:
        BrokenRule& m_broken;
    };
    template <typename... Values>
    Report report(std::string_view pattern, int index, fmt::format_string<Values...> message, Values&&... values)
    {
        return add(pso::field(pattern, index), fmt::format(message, std::forward<Values>(values)...));
    }
    template <typename... Values>
    Report report(std::string_view pattern, fmt::format_string<Values...> message, Values&&... values)
    {
        return report(pattern, 0, message, std::forward<Values>(values)...);
    }

private:
    Report add(const Field& field, std::string message);

    const Subject& m_subject;
    StateCache& m_states;
    const Rule* m_rule = nullptr;
    std::vector<Finding> m_findings;
};

struct Rule {
    /// A rule's severity under one API, or nothing if it does not apply there.
    using Level = std::optional<Severity>;

    std::string_view code;
    Level d3d12;
    Level vulkan;
    void (*check)(Check&);

    Level levelFor(const pso::ApiTraits& api) const;
};

inline constexpr Rule::Level error = Severity::error;
inline constexpr Rule::Level warning = Severity::warning;
inline constexpr Rule::Level allowed;

struct RuleSet {
    std::span<const Rule> rules;
    SlotSet reads;             ///< A shader's slot stands for its reflection.
    bool takesOneSlot = false; ///< It runs for each of those slots alone.
    bool readsOverrides = false;
};

constexpr SlotSet slotsOf(std::initializer_list<Slot> slots, SlotSet besides = {}) noexcept
{
    for (const Slot slot : slots)
        besides[slot] = true;
    return besides;
}
inline constexpr SlotSet everyShader = slotsWhere([](Slot slot) { return pso::kindOf(slot) == ComponentKind::shader; });

extern const RuleSet blendRules;
extern const RuleSet valueRules;
extern const RuleSet overrideRules;
extern const RuleSet rasterRules;
extern const RuleSet structureRules;
extern const RuleSet bindingRules;
extern const RuleSet linkageRules;
extern const RuleSet outputRules;
extern const RuleSet vulkanRules;

NumberType numberTypeOf(pso::PixelFormat format);
std::string pathOf(Stage stage);
std::string wordFor(Stage stage);
const char* wordFor(NumberType type);

} // namespace psokiln::lint
