#pragma once

#include "model/archive.h"

namespace psokiln {

struct SharingTotals {
    std::uint64_t unique = 0;
    std::uint64_t references = 0;
    std::uint64_t bytes = 0;         ///< Each component once, decoded.
    std::uint64_t unsharedBytes = 0; ///< If every pipeline had its own copy.

    int percentSaved() const;
};

struct PipelineCounts {
    std::uint64_t total = 0;
    std::uint64_t graphics = 0;
    std::uint64_t compute = 0;
    std::uint64_t rayTracing = 0;
    std::uint64_t variants = 0;
    std::uint64_t families = 0;
    std::uint64_t couldBeVariants = 0; ///< Full pipelines that another of their family could derive.
    pso::EnumArray<Status, std::uint64_t, statusCount> byStatus{};
};

/// Only the total and the statuses, which is much less work than Sharing.
PipelineCounts countByStatus(const Archive& archive);

struct PipelineBytes {
    std::uint64_t shared = 0;
    std::uint64_t exclusive = 0; ///< What removing the pipeline would save.
};

/// Who uses what in one archive, worked out in time linear in its size.
class Sharing {
public:
    static constexpr std::uint32_t noFamily = 0xffff'ffff;

    /// Listing takes more time and memory than all the rest. Without it, users() looks at every pipeline.
    enum class Users : std::uint8_t { listed, counted };

    explicit Sharing(const Archive& archive, Users users = Users::listed);
    /// The same, but quick for an edited copy of `earlier`: it looks only at pipelines that the two do not share.
    Sharing(const Archive& archive, const Archive& earlier, const Sharing& ofEarlier);

    std::uint32_t userCount(ComponentIndex component) const { return m_userCounts[component]; }
    /// The first `most` of them, in order.
    std::vector<PipelineIndex> users(const Archive& archive, ComponentIndex component,
                                     std::size_t most = SIZE_MAX) const;

    /// The components that pipelines use, and the loose ones. Leaves out what edits have left behind.
    std::span<const ComponentIndex> components() const { return m_components; }

    const SharingTotals& totals(ComponentKind kind) const { return m_byKind[kind]; }
    const SharingTotals& totals() const { return m_totals; }
    const PipelineCounts& counts() const { return m_counts; }
    PipelineBytes bytes(const Archive& archive, PipelineIndex pipeline) const;

    /// Faster than asking the archive, for many components.
    std::uint32_t sizeOf(ComponentIndex component) const { return m_sizes[component]; }
    /// What a copy for each of its users would add.
    std::uint64_t savedBytes(ComponentIndex it) const
    {
        return std::uint64_t{sizeOf(it)} * (std::max(userCount(it), 1U) - 1);
    }
    std::vector<PipelineIndex> variantsOf(PipelineIndex base) const;

    /// Families are numbered in order of their first member. Only graphics pipelines have one.
    std::uint32_t family(PipelineIndex pipeline) const { return m_families[pipeline]; }

private:
    /// The users of each component, back to back.
    struct UserLists {
        std::vector<std::size_t> starts;
        std::vector<PipelineIndex> all;
    };

    void countUsers(const Archive& archive);
    void listUsers(const Archive& archive);
    void recountUsers(const Archive& archive, const Archive& earlier, std::span<const PipelineIndex> changed);
    void sumComponents(const Archive& archive);
    void countPipelines(const Archive& archive);
    bool updateCounts(const Archive& archive, const Archive& earlier, std::span<const PipelineIndex> changed);
    void tally(const Pipeline& pipeline, int step);

    std::shared_ptr<const UserLists> m_lists; // Edits share them: one list can be as long as the archive.
    std::vector<PipelineIndex> m_moved;       // In order, the pipelines that the lists may now be wrong about.
    std::vector<std::uint32_t> m_userCounts;
    std::vector<ComponentIndex> m_components;
    // The components' sizes. This and m_bases are compact copies, which stay in the processor's cache.
    std::vector<std::uint32_t> m_sizes;
    std::vector<PipelineIndex> m_bases;
    std::vector<std::uint32_t> m_families;
    pso::PerKind<SharingTotals> m_byKind{};
    SharingTotals m_totals;
    PipelineCounts m_counts;
    std::uint64_t m_fullMembers = 0; // Full pipelines that belong to a family.
};

/// Says what `to` adds in bytes and compiles to an archive that has `from`.
std::string describeCost(const Archive& archive, const Sharing& sharing, const Pipeline& from, const Pipeline& to);

} // namespace psokiln
