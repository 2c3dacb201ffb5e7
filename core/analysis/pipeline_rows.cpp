#include "analysis/pipeline_rows.h"

#include "analysis/materials.h"
#include "pso/text.h"

#include <numeric>

namespace psokiln {
namespace {

constexpr std::uint32_t none = 0xffff'ffff;

/// Nodes below the archive's size are its pipelines, and headings follow.
struct Tree {
    struct Node {
        std::uint32_t firstChild = none;
        std::uint32_t nextSibling = none;
        std::uint32_t children = 0;
    };

    std::vector<Node> nodes;
    std::vector<std::uint32_t> roots; // Not chained like the others: following a million links is slow.

    void prepend(Node& parent, std::uint32_t child)
    {
        nodes[child].nextSibling = std::exchange(parent.firstChild, child);
        ++parent.children;
    }
};

Tree treeByBase(const Archive& archive, std::span<const PipelineIndex> shown)
{
    Tree tree{std::vector<Tree::Node>(archive.size())};
    std::vector<bool> isShown(archive.size());
    for (const PipelineIndex pipeline : shown)
        isShown[pipeline] = true;
    std::vector<PipelineIndex> bases(archive.size()); // Read in order, which is several times faster.
    std::ranges::transform(archive.pipelines(), bases.begin(), &Pipeline::base);
    for (auto pipeline = shown.rbegin(); pipeline != shown.rend(); ++pipeline) {
        const PipelineIndex base = bases[*pipeline];
        if (base != noPipeline && isShown[base])
            tree.prepend(tree.nodes[base], *pipeline);
        else
            tree.roots.push_back(*pipeline);
    }
    std::ranges::reverse(tree.roots);
    return tree;
}

Tree treeByHeading(const Archive& archive, const Sharing& sharing, std::span<const PipelineIndex> shown,
                   Grouping grouping)
{
    std::vector<std::uint32_t> keys(archive.size());
    for (PipelineIndex i = 0; i < archive.size(); ++i)
        keys[i] = PipelineRows::keyOf(archive, sharing, i, grouping) + 1; // Having none wraps around to 0.
    std::vector<std::uint32_t> headings(std::max(archive.size(), archive.components.size()) + 1, none);
    std::uint32_t count = archive.size();
    for (const PipelineIndex pipeline : shown) {
        if (std::uint32_t& heading = headings[keys[pipeline]]; heading == none)
            heading = count++;
    }
    Tree tree{std::vector<Tree::Node>(count)};
    for (auto pipeline = shown.rbegin(); pipeline != shown.rend(); ++pipeline)
        tree.prepend(tree.nodes[headings[keys[*pipeline]]], *pipeline);
    tree.roots.resize(count - archive.size());
    std::iota(tree.roots.begin(), tree.roots.end(), archive.size());
    return tree;
}

} // namespace

PipelineRows::PipelineRows(const Archive& archive, const Sharing& sharing, std::span<const PipelineIndex> shown,
                           Grouping grouping, const std::set<Key>& collapsed)
    : m_rowOf(archive.size(), none)
{
    m_rows.reserve(shown.size());
    const auto add = [&](const Row& row) {
        if (!row.isHeading)
            m_rowOf[row.pipeline] = static_cast<std::uint32_t>(m_rows.size());
        m_rows.push_back(row);
    };
    if (grouping == Grouping::none || (grouping == Grouping::base && sharing.counts().variants == 0)) {
        for (const PipelineIndex pipeline : shown)
            add({pipeline});
        return;
    }
    const Tree tree =
        grouping == Grouping::base ? treeByBase(archive, shown) : treeByHeading(archive, sharing, shown, grouping);
    const auto addNode = [&](const auto& recurse, std::uint32_t number, std::uint8_t depth) -> void {
        const Tree::Node& node = tree.nodes[number];
        const bool isHeading = number >= archive.size();
        add({isHeading ? node.firstChild : number, node.children, depth, isHeading});
        if (node.children == 0 ||
            (!collapsed.empty() && collapsed.contains(keyOf(archive, sharing, m_rows.back().pipeline, grouping))))
            return;
        for (std::uint32_t child = node.firstChild; child != none; child = tree.nodes[child].nextSibling)
            recurse(recurse, child, depth + 1);
    };
    for (const std::uint32_t root : tree.roots)
        addNode(addNode, root, 0);
}

std::optional<std::size_t> PipelineRows::rowOf(PipelineIndex pipeline) const
{
    return pipeline < m_rowOf.size() && m_rowOf[pipeline] != none ? std::optional(m_rowOf[pipeline]) : std::nullopt;
}

PipelineRows::Key PipelineRows::keyOf(const Archive& archive, const Sharing& sharing, PipelineIndex pipeline,
                                      Grouping grouping)
{
    if (grouping == Grouping::shader)
        return mainShader(archive[pipeline]);
    return grouping == Grouping::family ? sharing.family(pipeline) : pipeline;
}

std::vector<PipelineIndex> orderByName(const Archive& archive)
{
    // Side by side in memory, so that comparing misses the cache less.
    std::string folded;
    for (const Pipeline& pipeline : archive.pipelines())
        folded += pipeline.name;
    folded = pso::lowerCase(folded);
    std::vector<std::pair<std::string_view, PipelineIndex>> keyed(archive.size());
    std::size_t offset = 0;
    for (PipelineIndex i = 0; i < archive.size(); offset += archive[i++].name.size())
        keyed[i] = {std::string_view(folded).substr(offset, archive[i].name.size()), i};
    std::ranges::sort(keyed);
    std::vector<PipelineIndex> order(archive.size());
    std::ranges::transform(keyed, order.begin(), &std::pair<std::string_view, PipelineIndex>::second);
    return order;
}

std::vector<std::uint32_t> ranksIn(std::span<const PipelineIndex> order)
{
    std::vector<std::uint32_t> ranks(order.size());
    for (std::uint32_t rank = 0; rank < order.size(); ++rank)
        ranks[order[rank]] = rank;
    return ranks;
}

void sortByRank(std::vector<PipelineIndex>& pipelines, std::size_t ranks,
                const std::function<std::uint32_t(PipelineIndex)>& rankOf)
{
    std::vector<std::uint32_t> rankAt(pipelines.size());
    std::ranges::transform(pipelines, rankAt.begin(), rankOf);
    std::vector<std::uint32_t> starts(ranks);
    for (const std::uint32_t rank : rankAt)
        ++starts[rank];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    std::vector<PipelineIndex> sorted(pipelines.size());
    for (std::size_t i = 0; i < pipelines.size(); ++i)
        sorted[starts[rankAt[i]]++] = pipelines[i];
    pipelines = std::move(sorted);
}

void sortByKeys(std::vector<std::uint32_t>& items, std::vector<std::uint64_t> keys)
{
    std::uint64_t differing = 0;
    for (const std::uint64_t key : keys)
        differing |= key ^ keys.front();

    // A digit at a time from the lowest, passing over bits in which all keys agree.
    constexpr std::uint64_t digits = 1U << 16;
    std::vector<std::uint32_t> sortedItems(items.size());
    std::vector<std::uint64_t> sortedKeys;
    while (differing != 0) {
        const int shift = std::countr_zero(differing);
        differing &= ~((digits - 1) << shift);
        sortedKeys.resize(differing == 0 ? 0 : keys.size());
        std::vector<std::uint32_t> starts(digits);
        for (const std::uint64_t key : keys)
            ++starts[(key >> shift) % digits];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const std::uint32_t at = starts[(keys[i] >> shift) % digits]++;
            sortedItems[at] = items[i];
            if (differing != 0)
                sortedKeys[at] = keys[i];
        }
        items.swap(sortedItems);
        keys.swap(sortedKeys);
    }
}

} // namespace psokiln
