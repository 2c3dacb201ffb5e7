#pragma once

#include "model/archive.h"

namespace psokiln::psoa {

/// Archive::manifest(pipeline).crc for many pipelines, without encoding their manifests. A CRC is linear, so what a
/// component's record adds to it is worked out once, and the records before it only have to be carried past it.
class ManifestCrcs {
public:
    explicit ManifestCrcs(const Archive& archive);

    std::uint32_t of(const Pipeline& pipeline) const;

private:
    std::uint32_t carried(std::uint32_t crc) const;

    std::array<std::array<std::uint32_t, 256>, 4> m_carriedByByte;
    pso::EnumArray<PipelineKind, pso::EnumArray<Api, std::uint32_t, 3>, 3> m_withoutRecords;
    pso::PerSlot<std::uint32_t> m_bySlot;
    std::vector<std::optional<std::uint32_t>> m_byComponent; // An empty component has no record.
};

} // namespace psokiln::psoa
