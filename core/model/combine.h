#pragma once

#include "model/archive.h"

namespace psokiln {

/// Makes one archive of several. Where two have a pipeline of one name, that of the file with the earlier position
/// stays, and a finding says so unless they are equal.
class ArchiveSet {
public:
    explicit ArchiveSet(Archive first) : m_archive(std::move(first)) {}

    Result<> add(const Archive& other);
    Archive take();

private:
    Archive m_archive;
    std::vector<Region> m_addedRegions;
};

/// Which file's pipeline stays where one name stands for two.
enum class Preference : std::uint8_t { neither, first, last };

/// What one name stands for in several of the archive's files, with different content.
std::vector<std::string> conflictsIn(const Archive& archive);
/// Fails with Code::mergeConflict if there are conflicts and no preference.
Result<> requireSettled(const std::vector<std::string>& conflicts, Preference preference);

/// True if two pipelines, perhaps of different archives, hold the same bytes in every slot.
bool sameComponents(const Archive& a, const Pipeline& inA, const Archive& b, const Pipeline& inB);
/// Equal for pipelines, of any archives, with the same content in the slots that `counts`.
ContentId keyOfSlots(const Archive& archive, const Pipeline& pipeline, const SlotSet& counts);

/// In order, each index at which an edited copy may differ from `earlier`, or that only one of the two has.
std::vector<PipelineIndex> unsharedPipelines(const Archive& archive, const Archive& earlier);

/// Marks every variant whose base is marked, all the way down.
void includeVariants(const Archive& archive, std::vector<bool>& marked);
/// The pipeline and its variants at any depth, in the archive's order.
std::vector<PipelineIndex> withVariants(const Archive& archive, PipelineIndex base);
/// How many variants these pipelines have, at any depth, that are not among them.
std::size_t countVariantsOf(const Archive& archive, std::span<const std::string> names);
/// Its variants, at any depth, whose names start with its own and a slash.
std::vector<PipelineIndex> variantsNamedAfter(const Archive& archive, PipelineIndex base);
/// The full pipeline that this one goes back to, and all the variants of that.
std::vector<PipelineIndex> relativesOf(const Archive& archive, PipelineIndex pipeline);

/// The sum that pso::DriverCache::pipelineSum holds for a cache made from these pipelines.
std::uint64_t pipelineSumOf(const Archive& archive);
/// The finding for a cache that was made from other pipelines.
Finding staleCacheFinding(const pso::DriverCache& cache);

} // namespace psokiln
