#pragma once

#include "model/archive.h"

namespace psokiln::psoa {

/// Archive::manifest(pipeline).crc for many pipelines. It keeps just what manifests need of each component, which
/// then fits the processor's cache.
class ManifestCrcs {
public:
    explicit ManifestCrcs(const Archive& archive) : m_target(archive.target)
    {
        m_records.reserve(archive.components.size() + 1);
        for (const Component& component : archive.components)
            m_records.push_back({component.size, component.crc, component.id});
        m_records.emplace_back(); // For noComponent.
    }

    std::uint32_t of(const Pipeline& pipeline) const
    {
        pso::Manifest manifest{pipeline.kind, pipeline.api, m_target};
        std::ranges::transform(pipeline.components, manifest.records.begin(), [&](ComponentIndex each) {
            return m_records[std::min<std::size_t>(each, m_records.size() - 1)];
        });
        return manifest.computeCrc();
    }

private:
    std::string m_target;
    std::vector<pso::SlotRecord> m_records;
};

} // namespace psokiln::psoa
