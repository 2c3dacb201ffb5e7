#include "lint/rule.h"

#include "pso/text.h"
#include "state/vulkan_state.h"

#include <psokiln/pso/field_text.h>

namespace psokiln::lint {

Rule::Level Rule::levelFor(const pso::ApiTraits& api) const
{
    // An engine's state ends up under either API, so only what both object to counts.
    if (api.isEngine)
        return d3d12 && vulkan ? warning : allowed;
    return pso::EnumArray<Api, Level, 2>{{d3d12, vulkan}}[api.choiceNames];
}

Check::Check(const Subject& subject, const SlotSet& readSlots, StateCache& states)
    : slots(readSlots),
      state(states.decode(subject.state, slots)),
      api(traits(state.api)),
      m_subject(subject),
      m_states(states)
{
}

std::vector<Finding> Check::run(std::span<const Rule> rules)
{
    for (const Rule& rule : rules) {
        m_rule = &rule;
        if (rule.levelFor(api))
            rule.check(*this);
    }
    return std::move(m_findings);
}

pso::FieldValues Check::changes() const
{
    const PipelineState base = m_states.decode(m_subject.base.value(), slots);
    pso::FieldValues changes;
    for (const auto& [id, value] : m_subject.overrides) {
        if (const Field* field = pso::findField(id); field && slots[field->slot] && value != base.get(*field))
            changes.set(id, value);
    }
    return changes;
}

bool Check::counts(std::string_view pattern, int index) const
{
    const Field& field = pso::field(pattern, index);
    return state.get(field).isFixed() && state.whyIgnored(field).empty();
}

SharedBytes Check::bytesOf(Slot slot) const
{
    const pso::Component* component = m_subject.state.components[slot];
    return component && slots[slot] ? component->bytes() : SharedBytes();
}

bool Check::blends(int entry) const
{
    return state.isOn("blend.rt#.enable", entry) &&
           (counts("blend.rt#.enable", entry) || counts("blend.rt#.write_mask", entry));
}

const Signal* Check::outputTo(int target) const
{
    const Reflection* pixels = shader(Stage::ps);
    const auto location = outputLocations(state)[static_cast<std::size_t>(target)];
    return pixels && location ? pixels->colorOutput(*location) : nullptr;
}

bool Check::mayWrite(int target) const
{
    return !format("targets.rt#", target).isNone() &&
           (shader(Stage::ps) ? outputTo(target) != nullptr : has(Stage::ps) || !api.hasShaderCode());
}

Check::Report Check::add(const Field& field, std::string message)
{
    m_findings.push_back({.code = Code::invalidState,
                          .message = std::move(message),
                          .rule = BrokenRule{m_rule->code, m_rule->levelFor(api).value(), &field}});
    return Report(*m_findings.back().rule);
}

Check::Report Check::Report::fixedBy(std::string_view value, std::string_view pattern) const
{
    const Field& field =
        pattern.empty() ? *m_broken.field
                        : pso::field(pattern, pattern.find('#') == std::string_view::npos ? 0 : m_broken.field->index);
    m_broken.fix.set(field.id, pso::parseValue(field, value, Api::d3d12).value());
    return *this;
}

Check::Report Check::Report::fixedByReset() const
{
    m_broken.isFixedByReset = true;
    return *this;
}

Check::Report Check::Report::onlyWarnsIf(bool isDoubtful) const
{
    m_broken.severity = isDoubtful ? Severity::warning : m_broken.severity;
    return *this;
}

Check::Report Check::Report::onlyNotes() const
{
    m_broken.severity = Severity::note;
    return *this;
}

std::string pathOf(Stage stage)
{
    return fmt::format("shader.{}", name(stage));
}

std::string wordFor(Stage stage)
{
    return pso::lowerCase(label(stage));
}

const char* wordFor(NumberType type)
{
    return type == NumberType::real            ? "floats"
           : type == NumberType::signedInteger ? "signed integers"
                                               : "unsigned integers";
}

NumberType numberTypeOf(pso::PixelFormat format)
{
    const auto has = [&](std::string_view part) { return format.name().find(part) != std::string_view::npos; };
    return has("_UINT") ? NumberType::unsignedInteger : has("_SINT") ? NumberType::signedInteger : NumberType::real;
}

} // namespace psokiln::lint
