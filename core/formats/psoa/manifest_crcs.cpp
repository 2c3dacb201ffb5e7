#include "formats/psoa/manifest_crcs.h"

namespace psokiln::psoa {

ManifestCrcs::ManifestCrcs(const Archive& archive)
{
    for (const PipelineKind kind : {PipelineKind::graphics, PipelineKind::compute, PipelineKind::rayTracing}) {
        for (const Api api : {Api::d3d12, Api::vulkan, Api::unity})
            m_withoutRecords[kind][api] = pso::Manifest{kind, api, archive.target}.computeCrc();
    }

    // The rest is learnt from manifests of one record, so that their encoding is spelled out in one place only.
    const pso::Manifest empty;
    const auto holding = [](Slot slot, const pso::SlotRecord& record) {
        pso::Manifest manifest;
        manifest.records[slot] = record;
        return manifest;
    };
    constexpr pso::SlotRecord any{.size = 1};
    const Blob zeros(holding(Slot::vs, any).encode().size() - empty.encode().size());
    for (std::uint32_t byte = 0; byte < m_carriedByByte.size(); ++byte) {
        for (std::uint32_t value = 0; value < m_carriedByByte[byte].size(); ++value)
            m_carriedByByte[byte][value] = pso::crc32(zeros, value << (8 * byte)) ^ pso::crc32(zeros);
    }
    for (const Slot slot : pso::allSlots)
        m_bySlot[slot] = holding(slot, any).computeCrc() ^ carried(empty.computeCrc());

    const std::uint32_t withAny = holding(Slot::vs, any).computeCrc();
    m_byComponent.reserve(archive.components.size());
    for (const Component& component : archive.components) {
        const std::uint32_t crc = holding(Slot::vs, {component.size, component.crc, component.id}).computeCrc();
        m_byComponent.push_back(component.size == 0 ? std::nullopt : std::optional(crc ^ withAny));
    }
}

/// What the bytes with this CRC add to the CRC of themselves and one more record.
std::uint32_t ManifestCrcs::carried(std::uint32_t crc) const
{
    return m_carriedByByte[0][crc & 0xff] ^ m_carriedByByte[1][crc >> 8 & 0xff] ^ m_carriedByByte[2][crc >> 16 & 0xff] ^
           m_carriedByByte[3][crc >> 24];
}

std::uint32_t ManifestCrcs::of(const Pipeline& pipeline) const
{
    std::uint32_t crc = m_withoutRecords[pipeline.kind][pipeline.api];
    for (const Slot slot : pso::allSlots) {
        if (const ComponentIndex used = pipeline.components[slot]; used != noComponent && m_byComponent[used])
            crc = carried(crc) ^ m_bySlot[slot] ^ *m_byComponent[used];
    }
    return crc;
}

} // namespace psokiln::psoa
