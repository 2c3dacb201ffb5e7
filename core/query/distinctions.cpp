#include "query/distinctions.h"

#include "base/wording.h"
#include "query/labels.h"
#include "state/field_diff.h"
#include "state/state_summary.h"

namespace psokiln {

Distinctions::Distinctions(const Archive& archive, std::span<const PipelineIndex> members) : m_archive(archive)
{
    constexpr std::size_t mostJudged = 256;
    members = members.first(std::min(members.size(), mostJudged));
    std::map<std::string, std::size_t> keywords;
    for (const PipelineIndex member : members) {
        const Pipeline& pipeline = archive[member];
        for (const std::string& keyword : ShaderVariant::of(archive, pipeline).keywords)
            ++keywords[keyword];
        for (const Slot slot : pso::allSlots) {
            std::vector<Choice>& choices = m_choices[slot];
            const auto known = std::ranges::find(choices, pipeline.components[slot], &Choice::component);
            ++(known != choices.end() ? *known : choices.emplace_back(Choice{pipeline.components[slot], &pipeline}))
                  .users;
        }
    }
    for (const auto& [keyword, users] : keywords) {
        if (2 * users > members.size())
            m_keywords.push_back(keyword);
    }
    for (std::vector<Choice>& choices : m_choices)
        std::ranges::stable_sort(choices, std::greater(), &Choice::users);
}

/// Uses the state's summary if that is unique, else the one or two fields that differ, else a number.
std::string Distinctions::describeState(const Pipeline& pipeline, Slot slot) const
{
    constexpr std::size_t mostFields = 2;
    constexpr std::size_t longestValue = 24;
    const PipelineState own = m_archive.state(pipeline);
    PipelineState usual = own;
    usual.group(slot) = m_archive.group(slot, m_choices[slot].front().component);
    std::vector<FieldPair> fields = diffFields(usual, own, Comparison::effect);
    if (fields.empty())
        return {};
    const auto isShort = [](const FieldPair& pair) { return pair.to.label().size() <= longestValue; };
    const std::string summary = summarize(own, slot);
    const bool summaryTells = !summary.empty() && summary != summarize(usual, slot);
    if (fields.size() <= mostFields && std::ranges::all_of(fields, isShort) && !(summaryTells && slot == Slot::blend)) {
        return joined(mapped(fields,
                             [](const FieldPair& pair) {
                                 return fmt::format("{}: {}", titleOfPath(pair.to.path), pair.to.label());
                             }),
                      ", ");
    }
    return summaryTells && slot == Slot::blend ? summary : describe(pipeline, slot);
}

/// "Vertex layout 2" is the second most used in the group.
std::string Distinctions::describe(const Pipeline& pipeline, Slot slot) const
{
    const ComponentIndex component = pipeline.components[slot];
    if (component == noComponent)
        return fmt::format("{}: none", label(slot));
    if (pso::kindOf(slot) == ComponentKind::shader &&
        (m_archive.provenance(component) || !debugNameOf(m_archive, component).empty())) {
        const std::string name = componentName(m_archive, component);
        if (std::ranges::count(m_choices[slot], name, [&](const Choice& it) {
                return it.component == noComponent ? "" : componentName(m_archive, it.component);
            }) <= 1)
            return name;
    }
    const auto choice = std::ranges::find(m_choices[slot], component, &Choice::component);
    return choice == m_choices[slot].end() ? m_archive.describe(component)
                                           : fmt::format("{} {}", label(slot), choice - m_choices[slot].begin() + 1);
}

std::size_t Distinctions::distanceOf(const Pipeline& pipeline) const
{
    const auto isUnusual = [&](Slot slot) {
        return !ShaderVariant::isIn(pipeline, slot) && pipeline.components[slot] != m_choices[slot].front().component;
    };
    return countKeywordChanges(m_keywords, ShaderVariant::of(m_archive, pipeline).keywords) +
           static_cast<std::size_t>(std::ranges::count_if(pso::allSlots, isUnusual));
}

std::string Distinctions::nameOf(const Pipeline& pipeline) const
{
    const auto isUnusual = [&](Slot slot) { return pipeline.components[slot] != m_choices[slot].front().component; };
    if (pipeline.kind == PipelineKind::compute && isUnusual(Slot::cs) && isUnusual(Slot::rasterizer))
        return describe(pipeline, Slot::cs); // Among graphics pipelines, all else differs too.
    const ShaderVariant variant = ShaderVariant::of(m_archive, pipeline);
    std::vector<std::string> parts;
    const auto slot = std::ranges::find_if(pso::allSlots, [&](Slot it) { return ShaderVariant::isIn(pipeline, it); });
    if (const ShaderVariant usual =
            slot == pso::allSlots.end() ? variant : ShaderVariant::of(m_archive, *m_choices[*slot].front().user);
        variant.shader != usual.shader || variant.pass != usual.pass)
        parts.push_back(fmt::format("{}{}pass {}", variant.shader == usual.shader ? "" : variant.shader,
                                    variant.shader == usual.shader ? "" : " ", variant.pass));
    parts.push_back(keywordChanges(m_keywords, variant.keywords));

    // A pass follows from the targets, and bindings and metadata from the shaders.
    const bool hasOtherShader = std::ranges::any_of(slotsInViewOrder().first(pso::stageCount), isUnusual);
    for (const Slot slot : slotsInViewOrder()) {
        const bool followsShaders = slot == Slot::bindings || pso::kindOf(slot) == ComponentKind::metadata;
        if (!isUnusual(slot) || slot == Slot::hints || (slot == Slot::pass && isUnusual(Slot::targets)) ||
            (followsShaders && (hasOtherShader || !variant.shader.empty())))
            continue;
        parts.push_back(pso::holdsState(slot) ? describeState(pipeline, slot) : describe(pipeline, slot));
    }
    std::erase(parts, "");
    return parts.empty() ? "Most common" : joined(parts, ", ");
}

} // namespace psokiln
