#include "ui/pages/list/pipeline_rows.h"

namespace psokiln::ui {
namespace {

constexpr std::uint32_t noRow = 0xffff'ffff;

} // namespace

PipelineRows::PipelineRows(const Archive& archive, std::size_t expected) : m_rowOf(archive.size(), noRow)
{
    m_rows.reserve(expected);
}

void PipelineRows::add(const Row& row)
{
    if (!row.isHeading)
        m_rowOf[row.pipeline] = static_cast<std::uint32_t>(m_rows.size());
    m_rows.push_back(row);
}

PipelineRows PipelineRows::flat(const Archive& archive, std::span<const PipelineIndex> shown)
{
    PipelineRows rows(archive, shown.size());
    for (const PipelineIndex pipeline : shown)
        rows.add({pipeline});
    return rows;
}

PipelineRows PipelineRows::underBases(const Archive& archive, std::span<const PipelineIndex> shown,
                                      const Collapsed& collapsed)
{
    std::vector<bool> isShown(archive.size());
    for (const PipelineIndex pipeline : shown)
        isShown[pipeline] = true;
    std::vector<PipelineIndex> bases(archive.size()); // Read in order, which is several times faster.
    std::ranges::transform(archive.pipelines(), bases.begin(), &Pipeline::base);
    const PipelineIndex top = archive.size();
    const std::vector<PipelineIndex> parents = mapped(shown, [&](PipelineIndex each) {
        return bases[each] != noPipeline && isShown[bases[each]] ? bases[each] : top;
    });
    const Buckets children(shown, parents, top + 1);

    PipelineRows rows(archive, shown.size());
    const auto addChildren = [&](const auto& recurse, PipelineIndex parent, std::uint8_t depth) -> void {
        for (const PipelineIndex each : children[parent]) {
            rows.add({each, noGroup, static_cast<std::uint32_t>(children[each].size()), depth});
            if (!children[each].empty() && !collapsed.contains(each))
                recurse(recurse, each, depth + 1);
        }
    };
    addChildren(addChildren, top, 0);
    return rows;
}

PipelineRows PipelineRows::underHeadings(const Archive& archive, const Buckets& groups,
                                         std::span<const std::uint32_t> order, const Collapsed& collapsed)
{
    PipelineRows rows(archive, groups.all().size() + groups.size());
    for (const std::uint32_t group : order) {
        const std::span<const PipelineIndex> members = groups[group];
        if (members.size() == 1 && isNamedByHash(archive[members.front()])) {
            rows.add({members.front(), group});
            continue;
        }
        rows.add({members.front(), group, static_cast<std::uint32_t>(members.size()), 0, true});
        for (const PipelineIndex each : collapsed.contains(group) ? members.first(0) : members)
            rows.add({each, group, 0, 1});
    }
    return rows;
}

std::optional<std::size_t> PipelineRows::rowOf(PipelineIndex pipeline) const
{
    return pipeline < m_rowOf.size() && m_rowOf[pipeline] != noRow ? std::optional(m_rowOf[pipeline]) : std::nullopt;
}

} // namespace psokiln::ui
