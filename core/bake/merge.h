#pragma once

#include "bake/bake.h"
#include "model/combine.h"
#include "recipe/project.h"

namespace psokiln {

struct MergeCounts {
    struct File {
        Path path;
        std::uint64_t pipelines = 0;
        std::uint64_t added = 0; ///< How many of them no earlier file has.
    };

    std::vector<File> files; ///< Winners first. Empty for formats that cannot say which file a pipeline is in.
    std::uint64_t total = 0;
    std::uint64_t added = 0; ///< Pipelines that the first file lacks.
    std::uint64_t duplicates = 0;
    std::vector<std::string> conflicts;
};

struct MergePlan : MergeCounts {
    std::optional<BakePlan> plan; ///< None unless it is settled.
};

/// Fails wherever the merge itself would. With no output, it plans for the format of the files.
Result<MergePlan> planMerge(const std::vector<Path>& paths, Preference preference, Access access, BakeOptions options,
                            Job& job);

struct Pruning {
    BakePlan plan;
    std::uint64_t removedPipelines = 0;
    std::uint64_t removedComponents = 0;
    std::vector<Unused> removedUnused;
    std::uint64_t bytesBefore = 0; ///< Unpruned, in the same format if that can hold it all.
    std::uint64_t bytesAfter = 0;
};

/// Keeps these pipelines with all that they need, and nothing else. With no output, it plans for the archive's own
/// format.
Result<Pruning> planPruning(const Project& project, std::span<const PipelineIndex> selected, BakeOptions options,
                            Job& job);

} // namespace psokiln
