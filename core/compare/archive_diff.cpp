#include "compare/archive_diff.h"

#include "analysis/sharing.h"
#include "base/parallel.h"
#include "model/combine.h"

#include <unordered_set>

namespace psokiln {
namespace {

enum class Match : std::uint8_t { inOrder, onlyIfUnique };

bool endsInHash(std::string_view name)
{
    constexpr std::size_t shortestHash = 8;
    return name.size() - (name.find_last_not_of("0123456789abcdefABCDEF") + 1) >= shortestHash;
}

class Pairing {
public:
    Pairing(const Archive& from, const Archive& to)
        : m_from(from), m_to(to), m_partners(to.size(), noPipeline), m_isTaken(from.size())
    {
        for (PipelineIndex i = 0; i < to.size(); ++i) {
            if (const PipelineIndex same = from.find(to[i].name, i); same != noPipeline)
                pair(same, i);
        }
        // Each round pairs pipelines with less in common: the same content, then other state, then one other shader.
        pairByContent([](Slot slot) { return slot != Slot::hints; }, Match::inOrder);
        pairByContent(
            [](Slot slot) {
                return slot != Slot::hints && slot != Slot::limits && !pso::isDerivable(PipelineKind::graphics, slot);
            },
            Match::onlyIfUnique);
        for (const Stage stage : pso::allStages)
            pairByContent([stage](Slot slot) { return slot != Slot::hints && pso::stageOf(slot) != stage; },
                          Match::onlyIfUnique, stage);
    }

    PipelineIndex partnerOf(PipelineIndex inTo) const { return m_partners[inTo]; }
    bool isTaken(PipelineIndex inFrom) const { return m_isTaken[inFrom]; }

private:
    void pair(PipelineIndex inFrom, PipelineIndex inTo)
    {
        m_partners[inTo] = inFrom;
        m_isTaken[inFrom] = true;
    }

    /// Unless they are equal, two pipelines pair only if neither has a rival.
    void pairByContent(const std::function<bool(Slot)>& isCounted, Match match, std::optional<Stage> replaced = {})
    {
        const SlotSet counts = slotsWhere(isCounted);
        const auto takesPart = [&](const Pipeline& pipeline) {
            return pipeline.isReadable && (!replaced || pipeline.hasStage(*replaced));
        };
        std::unordered_map<ContentId, std::array<std::vector<PipelineIndex>, 2>> sides;
        for (PipelineIndex i = 0; i < m_from.size(); ++i) {
            if (!m_isTaken[i] && takesPart(m_from[i]))
                sides[keyOfSlots(m_from, m_from[i], counts)][0].push_back(i);
        }
        for (PipelineIndex i = 0; i < m_to.size() && !sides.empty(); ++i) {
            if (m_partners[i] == noPipeline && takesPart(m_to[i]))
                sides[keyOfSlots(m_to, m_to[i], counts)][1].push_back(i);
        }
        for (const auto& [key, side] : sides) {
            const std::size_t count = match == Match::inOrder ? std::min(side[0].size(), side[1].size())
                                                              : side[0].size() == 1 && side[1].size() == 1;
            for (std::size_t i = 0; i < count; ++i) {
                if (endsInHash(m_from[side[0][i]].name) || endsInHash(m_to[side[1][i]].name))
                    pair(side[0][i], side[1][i]);
            }
        }
    }

    const Archive& m_from;
    const Archive& m_to;
    std::vector<PipelineIndex> m_partners;
    std::vector<bool> m_isTaken;
};

void listShaderChanges(const Archive& from, const Archive& to, ArchiveDiff& diff)
{
    std::map<std::pair<ComponentIndex, ComponentIndex>, ArchiveDiff::ShaderChange> replaced;
    for (const ArchiveDiff::Change& change : diff.changed) {
        for (const Stage stage : pso::allStages) {
            const ComponentIndex before = from[change.from].components[pso::instructionsSlot(stage)];
            const ComponentIndex after = to[change.to].components[pso::instructionsSlot(stage)];
            if (before != noComponent && after != noComponent && from.components[before].id != to.components[after].id)
                replaced
                    .try_emplace({before, after},
                                 ArchiveDiff::ShaderChange{before, after, {}, {{change.to, stage}, change.from}})
                    .first->second.users.push_back(change.to);
        }
    }
    for (auto& [shaders, change] : replaced)
        diff.shaders.push_back(std::move(change));
    std::ranges::stable_sort(diff.shaders, std::greater(),
                             [&](const ArchiveDiff::ShaderChange& change) { return to.components[change.to].size; });
}

void sumBytes(const Archive& from, const Archive& to, ArchiveDiff& diff)
{
    std::unordered_set<ContentId> old;
    SideTask earlier([&] { return Sharing(from, Sharing::Users::counted); });
    const Sharing after(to, Sharing::Users::counted);
    const Sharing before = earlier.get();
    for (const ComponentIndex index : before.components()) {
        const Component& component = from.components[index];
        old.insert(component.id);
        for (ArchiveDiff::Bytes* bytes : {&diff.byKind[component.kind], &diff.total})
            bytes->before += component.size;
    }
    for (const ComponentIndex index : after.components()) {
        const Component& component = to.components[index];
        for (ArchiveDiff::Bytes* bytes : {&diff.byKind[component.kind], &diff.total}) {
            bytes->after += component.size;
            bytes->fresh += old.contains(component.id) ? 0 : component.size;
        }
    }
}

ListedField attachedShaders(const Archive& archive, const Pipeline& pipeline)
{
    std::string ids;
    for (const ComponentIndex component : pipeline.attached)
        ids += (ids.empty() ? "" : " ") + toString(archive.components[component].id);
    return {"extra.shaders", Slot::options, nullptr, Value::ofText(ids)};
}

} // namespace

std::vector<ComponentKind> ArchiveDiff::kindsInUse() const
{
    return filtered(allComponentKinds, [this](ComponentKind it) { return byKind[it].before + byKind[it].after > 0; });
}

Result<ArchiveDiff> diffArchives(const Archive& from, const Archive& to, Comparison comparison, Job& job)
{
    const Pairing pairing(from, to);
    ArchiveDiff diff;
    for (PipelineIndex i = 0; i < to.size(); ++i) {
        KILN_CHECK(job.advance("Comparing pipelines", i, to.size()));
        const PipelineIndex partner = pairing.partnerOf(i);
        if (partner == noPipeline) {
            diff.added.push_back(i);
        } else if (!from[partner].isReadable || !to[i].isReadable) {
            ++diff.unreadable;
        } else if (sameComponents(from, from[partner], to, to[i])) {
            ++diff.unchanged;
        } else {
            std::vector<FieldPair> fields = diffFields(from.state(from[partner]), to.state(to[i]), comparison);
            if (FieldPair attached{attachedShaders(from, from[partner]), attachedShaders(to, to[i])};
                attached.differs(comparison))
                fields.push_back(std::move(attached));
            diff.unchanged += fields.empty();
            if (!fields.empty())
                diff.changed.push_back({partner, i, std::move(fields)});
        }
    }
    for (PipelineIndex i = 0; i < from.size(); ++i) {
        if (!pairing.isTaken(i))
            diff.removed.push_back(i);
    }
    listShaderChanges(from, to, diff);
    sumBytes(from, to, diff);
    return diff;
}

} // namespace psokiln
