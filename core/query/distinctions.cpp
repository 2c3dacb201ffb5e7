#include "query/distinctions.h"

#include "base/wording.h"
#include "state/state_summary.h"

namespace psokiln {

Distinctions::Distinctions(const Archive& archive, std::span<const PipelineIndex> members) : m_archive(archive)
{
    members = members.first(std::min(members.size(), mostJudged));
    std::map<std::string, std::size_t> keywords;
    for (const PipelineIndex member : members) {
        const Pipeline& pipeline = archive[member];
        for (const std::string& keyword : ShaderVariant::of(archive, pipeline).keywords)
            ++keywords[keyword];
        for (const Slot slot : pso::allSlots) {
            std::vector<Choice>& choices = m_choices[slot];
            const auto known = std::ranges::find(choices, pipeline.components[slot], &Choice::component);
            ++(known != choices.end() ? *known : choices.emplace_back(Choice{pipeline.components[slot]})).users;
        }
    }
    for (const auto& [keyword, users] : keywords) {
        if (2 * users > members.size())
            m_keywords.push_back(keyword);
    }
    for (std::vector<Choice>& choices : m_choices)
        std::ranges::stable_sort(choices, std::greater(), &Choice::users);
}

std::size_t Distinctions::distanceOf(const Pipeline& pipeline) const
{
    const auto isUnusual = [&](Slot slot) {
        return !ShaderVariant::isIn(pipeline, slot) && pipeline.components[slot] != m_choices[slot].front().component;
    };
    return countKeywordChanges(m_keywords, ShaderVariant::of(m_archive, pipeline).keywords) +
           static_cast<std::size_t>(std::ranges::count_if(pso::allSlots, isUnusual));
}

std::string Distinctions::nameOf(const Pipeline& pipeline, const ComponentNames& components, Detail detail) const
{
    const auto usualIn = [&](Slot slot) { return m_choices[slot].front().component; };
    const auto isUnusual = [&](Slot slot) { return pipeline.components[slot] != usualIn(slot); };
    const ShaderVariant variant = ShaderVariant::of(m_archive, pipeline);
    const std::string blending = summaryOf(m_archive, pipeline, Slot::blend);
    std::vector<std::string> parts{blending.empty() || blending == "Dynamic" ? std::string(label(pipeline.kind))
                                                                             : blending,
                                   keywordChanges(m_keywords, variant.keywords)};

    // A pass follows from the targets, and bindings and metadata from the shaders.
    const bool hasOtherShader = std::ranges::any_of(slotsInViewOrder().first(pso::stageCount), isUnusual);
    for (const Slot slot : slotsInViewOrder()) {
        const bool followsShaders = slot == Slot::bindings || pso::kindOf(slot) == ComponentKind::metadata;
        if (!isUnusual(slot) || slot == Slot::hints || (slot == Slot::pass && isUnusual(Slot::targets)) ||
            (followsShaders && (hasOtherShader || !variant.shader.empty())))
            continue;
        if (slot == Slot::vertexLayout && detail == Detail::brief && (isUnusual(Slot::vs) || !parts[1].empty()))
            continue;
        if (slot != Slot::blend || pipeline.components[slot] == noComponent) {
            const std::string& departure = components.departure(pipeline, slot, usualIn(slot));
            parts.push_back(departure.empty() && detail == Detail::full ? components.title(pipeline.components[slot])
                                                                        : departure);
        } else if (const std::string own = components.name(pipeline.components[slot]); own.starts_with(blending)) {
            parts.front() = own;
        }
    }
    std::erase(parts, "");
    return joined(parts, ", ");
}

} // namespace psokiln
