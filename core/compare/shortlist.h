#pragma once

#include "query/labels.h"

#include <unordered_map>

namespace psokiln {

/// Whether a pipeline that differs in this slot has to be compiled anew.
bool isFixedByCompiling(const Pipeline& pipeline, Slot slot);

/// Measures how far shipped pipelines are from a wanted one, without the slow comparison of all their fields.
class RoughRanking {
public:
    explicit RoughRanking(const Archive& shipped);

    /// Weighs differences by what needs a compile: a shader counts most, then a pass, then anything else.
    int distance(PipelineIndex have, const Archive& capture, const Pipeline& wanted) const;

    /// The `most` candidates of least distance. Among equals, those that differ in fewer stored values.
    std::vector<PipelineIndex> shortlist(std::span<const PipelineIndex> candidates, const Archive& capture,
                                         const Pipeline& wanted, std::size_t most) const;

private:
    class Distance;

    /// A ShaderVariant with numbers for its names, which compare far faster.
    struct Numbered {
        std::uint32_t shader = 0;
        std::uint32_t pass = 0;
        std::vector<std::uint32_t> keywords; ///< Sorted.

        static Numbered of(const ShaderVariant& variant, const auto& numberOf);
        /// Keywords may share a bit, so two variants differ in at least as many keywords as bits.
        std::uint64_t keywordBits() const;
    };

    const Archive& m_shipped;
    std::unordered_map<std::string, std::uint32_t> m_numbers;
    std::unordered_map<ComponentIndex, Numbered> m_variants; // Keyed by material.
    // Compact copies for each pipeline, which stay in the processor's cache.
    std::vector<std::uint64_t> m_keywordBits;
    std::vector<pso::PerSlot<std::uint8_t>> m_endsOfIds;
};

} // namespace psokiln
