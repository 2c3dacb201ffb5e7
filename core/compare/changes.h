#pragma once

#include "model/pipeline_sink.h"

#include <mutex>

namespace psokiln {

/// The names of the pipelines that differ between two archives, paired by name.
struct ArchiveChanges {
    std::vector<std::string> added;
    std::vector<std::string> removed;
    std::vector<std::string> changed;

    bool empty() const { return added.empty() && removed.empty() && changed.empty(); }
};

/// Works out the changes from an earlier archive that is seen one pipeline at a time, in any order and on any thread.
class ChangeTally {
public:
    explicit ChangeTally(const Archive& now) : m_now(now), m_fates(now.size(), Fate::added) {}

    void add(const Archive& earlier, PipelineIndex index, const Pipeline& pipeline);
    PipelineSink sink();
    ArchiveChanges changes() const;

private:
    enum class Fate : std::uint8_t { added, same, changed };

    const Archive& m_now;
    std::vector<Fate> m_fates;
    std::mutex m_removing;
    std::map<PipelineIndex, std::string> m_removed;
};

/// Compares stored bytes.
ArchiveChanges changesBetween(const Archive& from, const Archive& to);

/// "Added 6 pipelines. Removed 3 pipelines, with the variant rock/decal." Empty if both have the same names.
std::string describeAdditions(const Archive& from, const Archive& to);

} // namespace psokiln
