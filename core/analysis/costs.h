#pragma once

#include "analysis/machine_stats.h"

/// What shaders cost to run, and how that changes.
namespace psokiln {

enum class CostKind : std::uint8_t { instructions, samples, vgprs, sgprs, spills, waves };
inline constexpr pso::EnumArray<CostKind, AnnotationInfo, 6> costKinds{{{{"instructions", "Instructions"},
                                                                         {"samples", "Samples"},
                                                                         {"vgprs", "VGPRs"},
                                                                         {"sgprs", "SGPRs"},
                                                                         {"spills", "Spills"},
                                                                         {"occupancy", "Waves"}}}};
inline constexpr auto allCostKinds = allValuesOf<CostKind, costKinds.size()>();

/// Without a target, only those that bytecode tells.
bool isReported(CostKind kind, const MachineTarget* target);
/// Null for bytecode.
const MachineTarget* machineTargetOf(const Archive& archive);
/// Null unless both are baked for the same GPU.
const MachineTarget* commonTargetOf(const Archive& one, const Archive& other);

/// Has nothing for what could not be measured.
using ShaderCost = pso::EnumArray<CostKind, std::optional<std::uint32_t>, costKinds.size()>;

/// A stage, and the pipeline whose same stage it is held against.
struct StagePair : StageUse {
    PipelineIndex earlier = noPipeline;
};

struct CostChange {
    ShaderCost now{};
    ShaderCost before{};

    std::optional<std::int64_t> difference(CostKind kind) const;
    /// "instructions 227 to 207, samples 5 to 4". Empty if nothing has changed.
    std::string describe() const;
};

/// Measures on every core: on the target, compiling aside where an archive is not baked for it, or else from bytecode.
/// `take` is called on any thread, with a pair's position in the list, as each is done.
Result<> measureCosts(const Archive& archive, const Archive& earlier, std::span<const StagePair> pairs,
                      const MachineTarget* target, Job& job,
                      const std::function<void(std::size_t position, const CostChange&)>& take);
Result<std::vector<CostChange>> costsOf(const Archive& archive, const Archive& earlier,
                                        std::span<const StagePair> pairs, const MachineTarget* target, Job& job);

/// Each distinct stage, held against the pipeline of the same name if `earlier` has one.
std::vector<StagePair> stagesAgainst(const Archive& archive, const Archive& earlier);

/// What one value of a keyword adds to one stage, over all the pairs of pipelines that differ only in that.
struct KeywordCost {
    using Range = std::pair<std::int64_t, std::int64_t>;

    std::string keyword;        ///< "WET", or "QUALITY=3 over 1".
    std::optional<Stage> stage; ///< None if it changes no stage.
    PipelineIndex example = noPipeline;
    pso::EnumArray<CostKind, std::optional<Range>, costKinds.size()> adds{};

    /// "+12", or "+8 to +14". Empty if it was not measured.
    std::string describe(CostKind kind) const;
};
Result<std::vector<KeywordCost>> keywordCosts(const Archive& archive, std::span<const PipelineIndex> pipelines,
                                              const MachineTarget* target, Job& job);

/// "+12", "−3" or "0".
std::string signedText(std::int64_t difference);

} // namespace psokiln
