#pragma once

#include "bake/bake.h"

namespace psokiln {

/// Which pipeline stays where one name stands for two.
enum class Preference : std::uint8_t { neither, first, last };

struct Merger {
    Archive archive;         ///< To be baked.
    std::uint64_t added = 0; ///< Pipelines that the first file lacks.
    std::uint64_t duplicates = 0;
    std::vector<std::string> conflicts;
};

Result<Merger> mergeFiles(std::vector<Path> paths, Preference preference, Access access, Job& job);
/// Fails with Code::mergeConflict if there are conflicts and no preference.
Result<> requireSettled(const Merger& merger, Preference preference);

struct Pruning {
    BakePlan plan;
    std::uint64_t removedPipelines = 0;
    std::uint64_t removedComponents = 0;
    std::uint64_t bytesBefore = 0; ///< Of the same format, unpruned.
    std::uint64_t bytesAfter = 0;
};

/// Keeps what the query selects with their bases and libraries, and nothing that those do not use. An empty query
/// selects all.
Result<Pruning> planPruning(const Archive& archive, std::string_view keep, BakeOptions options, Job& job);

} // namespace psokiln
