#include "state/family.h"

#include "base/wording.h"
#include "model/shader_variant.h"
#include "pso/text.h"
#include "state/field_listing.h"

namespace psokiln {

SlotComponents familyComponents(const Pipeline& pipeline)
{
    // With all its bits set an index is noComponent, so this takes no branches.
    static constexpr auto leftOut = [] {
        pso::EnumArray<PipelineKind, SlotComponents, 3> masks{};
        for (const PipelineKind kind : {PipelineKind::graphics, PipelineKind::compute, PipelineKind::rayTracing}) {
            for (const Slot slot : pso::allSlots)
                masks[kind][slot] = pso::isDerivable(kind, slot) || slot == Slot::hints ? noComponent : 0;
        }
        return masks;
    }();
    SlotComponents components;
    std::ranges::transform(pipeline.components, leftOut[pipeline.kind], components.begin(), std::bit_or());
    return components;
}

std::vector<Slot> slotsNeedingRecompile(const Pipeline& a, const Pipeline& b)
{
    const SlotComponents inA = familyComponents(a);
    const SlotComponents inB = familyComponents(b);
    return filtered(slotsInViewOrder(), [&](Slot slot) { return inA[slot] != inB[slot]; });
}

std::string describeDerivability(const Pipeline& a, const Pipeline& b)
{
    if (!a.isReadable || !b.isReadable)
        return "Damage hides one of these pipelines, so they cannot be compared.";
    if (a.kind == PipelineKind::rayTracing || b.kind == PipelineKind::rayTracing)
        return "Ray-tracing pipelines cannot be derived.";
    if (a.kind != b.kind)
        return "Neither can be derived from the other: one draws and one computes.";
    std::vector<std::string> labels;
    for (const Slot slot : slotsNeedingRecompile(a, b))
        labels.push_back(ShaderVariant::isIn(a, slot) ? "shader variant" : pso::lowerCase(label(slot)));
    if (labels.empty())
        return "Either can be derived from the other, with no recompile.";
    return fmt::format("Neither can be derived from the other: they differ in {}.", listed(labels, 5));
}

} // namespace psokiln
