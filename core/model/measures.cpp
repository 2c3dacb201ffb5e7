#include "model/measures.h"

#include "model/combine.h"

namespace psokiln {

void Measures::set(const Archive& archive, const Pipeline& pipeline, MeasureKind kind, std::uint64_t value)
{
    m_values[{pipeline.id(), keyOfSlots(archive, pipeline, everySlot), kind}] = value;
}

void Measures::add(const Measures& later)
{
    for (const auto& [key, value] : later.m_values)
        m_values[key] = value;
}

void Measures::annotate(Archive& archive) const
{
    for (const auto& [key, value] : m_values) {
        const PipelineIndex index = archive.find(key.pipeline);
        if (index == noPipeline || keyOfSlots(archive, archive[index], everySlot) != key.content)
            continue;
        SharedAnnotations& shared = archive.edit(index).annotations;
        auto annotations = std::make_shared<Annotations>(shared ? *shared : Annotations());
        annotations->measures[key.kind] = value;
        shared = std::move(annotations);
    }
}

} // namespace psokiln
