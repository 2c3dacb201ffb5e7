#pragma once

#include "base/numbering.h"
#include "model/archive.h"

#include <set>

namespace psokiln::ui {

/// Pipelines under their bases or under headings, laid out as the rows of a list. Takes linear time.
class PipelineRows {
public:
    static constexpr std::uint32_t noGroup = 0xffff'ffff;

    struct Row {
        PipelineIndex pipeline = noPipeline; ///< A heading has its first member's.
        std::uint32_t group = noGroup;
        std::uint32_t children = 0;
        std::uint8_t depth = 0;
        bool isHeading = false;

        /// Names it among the collapsed rows.
        std::uint32_t key() const { return isHeading ? group : pipeline; }
    };
    using Collapsed = std::set<std::uint32_t>;

    PipelineRows() = default;
    static PipelineRows flat(const Archive& archive, std::span<const PipelineIndex> shown);
    /// Siblings keep the order of `shown`.
    static PipelineRows underBases(const Archive& archive, std::span<const PipelineIndex> shown,
                                   const Collapsed& collapsed);
    /// A pipeline that is alone in its group, and has only a hash for a name, stands in place of the heading.
    static PipelineRows underHeadings(const Archive& archive, const Buckets& groups,
                                      std::span<const std::uint32_t> order, const Collapsed& collapsed);

    std::span<const Row> rows() const { return m_rows; }
    std::optional<std::size_t> rowOf(PipelineIndex pipeline) const;

private:
    PipelineRows(const Archive& archive, std::size_t expected);
    void add(const Row& row);

    std::vector<Row> m_rows;
    std::vector<std::uint32_t> m_rowOf;
};

} // namespace psokiln::ui
