#pragma once

#include "analysis/labels.h"

#include <unordered_map>

namespace psokiln {

/// Whether a pipeline that differs in this slot has to be compiled anew.
bool isFixedByCompiling(const Pipeline& pipeline, Slot slot);

/// Measures how far shipped pipelines are from a wanted one, without the slow comparison of all their fields.
class RoughRanking {
public:
    explicit RoughRanking(const Archive& shipped);

    /// By what needs a compile: a shader counts most, then a pass, then whatever else.
    int distance(PipelineIndex have, const Archive& capture, const Pipeline& wanted) const;

    /// The `most` candidates of least distance. Among equals, those that differ in fewer stored values.
    std::vector<PipelineIndex> shortlist(std::span<const PipelineIndex> candidates, const Archive& capture,
                                         const Pipeline& wanted, std::size_t most) const;

private:
    class Distance;

    std::uint64_t keywordBits(const ShaderVariant& variant) const;

    const Archive& m_shipped;
    std::unordered_map<ComponentIndex, ShaderVariant> m_variants; // By material.
    std::unordered_map<std::string, std::size_t> m_keywordNumbers;
    std::vector<std::uint64_t> m_keywordBits; // For each pipeline.
};

} // namespace psokiln
