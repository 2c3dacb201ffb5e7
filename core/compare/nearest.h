#pragma once

#include "analysis/sharing.h"
#include "state/field_diff.h"
#include "state/settings.h"

/// Why pipelines that a game asked for are not in the archive that it shipped with.
namespace psokiln {

enum class Verdict : std::uint8_t { covered, derivable, needsCompile };
std::string_view name(Verdict verdict);

struct Neighbour {
    PipelineIndex pipeline = noPipeline;
    Verdict verdict = Verdict::needsCompile;
    std::vector<FieldPair> fields; ///< The changes from the shipped pipeline to the wanted one.
    Settings variant;              ///< If it is derivable: what a variant has to set.
};

/// The shipped pipelines that are most like one of another archive, closest first.
std::vector<Neighbour> nearest(const Archive& shipped, const Archive& capture, const Pipeline& wanted,
                               std::size_t most);

struct Coverage {
    struct Cause {
        std::string path;
        std::uint64_t misses = 0;
        bool needsCompile = false;
        std::vector<PipelineIndex> pipelines; ///< The misses themselves, in the capture's order.
    };

    /// The nearest shipped pipeline to each one of the capture. It has no pipeline where nothing shipped shares a
    /// shader with it.
    std::vector<Neighbour> closest;
    pso::EnumArray<Verdict, std::uint64_t, 3> counts{};
    std::vector<Cause> causes; ///< Most misses first.

    /// The capture's pipelines that are not covered.
    std::vector<PipelineIndex> misses() const
    {
        return indexesWhere(closest.size(), [this](PipelineIndex i) { return closest[i].verdict != Verdict::covered; });
    }
};

Result<Coverage> coverageOf(const Archive& shipped, const Archive& capture, Job& job);

} // namespace psokiln
