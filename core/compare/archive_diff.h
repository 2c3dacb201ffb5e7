#pragma once

#include "analysis/costs.h"
#include "state/field_diff.h"

namespace psokiln {

/// What one build changed against another, and what that costs in bytes.
struct ArchiveDiff {
    struct Change {
        PipelineIndex from;
        PipelineIndex to;
        std::vector<FieldPair> fields;
    };
    struct ShaderChange {
        ComponentIndex from;
        ComponentIndex to;
        std::vector<PipelineIndex> users; ///< Indexes into the later archive.
        StagePair example;
    };
    struct Bytes {
        std::uint64_t before = 0;
        std::uint64_t after = 0;
        std::uint64_t fresh = 0; ///< The bytes that the earlier archive lacks, which a patch has to carry.
    };

    std::vector<PipelineIndex> added;
    std::vector<PipelineIndex> removed;
    std::vector<Change> changed;
    std::vector<ShaderChange> shaders; ///< Largest first.
    std::uint64_t unchanged = 0;
    std::uint64_t unreadable = 0; ///< Pairs that damage keeps from being compared.
    pso::PerKind<Bytes> byKind{};
    Bytes total;

    std::vector<ComponentKind> kindsInUse() const;
    bool empty() const { return added.empty() && removed.empty() && changed.empty(); }
};

/// Pairs pipelines by name, and the rest by content where a name is a hash.
Result<ArchiveDiff> diffArchives(const Archive& from, const Archive& to, Comparison comparison, Job& job);

} // namespace psokiln
