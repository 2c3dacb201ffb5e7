#include "analysis/usage_tree.h"

#include "query/column.h"

namespace psokiln {
namespace {

/// Weighs and sorts the children. An only child takes its parent's place, under the parent's name.
UsageNode branchOf(std::string label, std::vector<UsageNode> children)
{
    std::ranges::stable_sort(children, std::greater(), &UsageNode::weight);
    UsageNode node;
    if (children.size() == 1) {
        node = std::move(children.front());
    } else {
        for (const UsageNode& child : children)
            node.weight += child.weight;
        node.children = std::move(children);
    }
    if (node.component == noComponent || !label.empty())
        node.label = std::move(label);
    return node;
}

UsageNode nodeOfPipelines(const Archive& archive, std::string label, std::span<const PipelineIndex> pipelines,
                          std::span<const Column> levels)
{
    if (levels.empty() || pipelines.size() == 1)
        return {
            .label = std::move(label), .weight = pipelines.size(), .pipelines = {pipelines.begin(), pipelines.end()}};
    const Column& level = levels.front();
    const Partition partition(archive, level, pipelines);
    std::vector<UsageNode> children;
    children.reserve(partition.values.size());
    for (std::size_t i = 0; i < partition.values.size(); ++i) {
        const std::string& value = partition.values[i].label;
        children.push_back(nodeOfPipelines(archive,
                                           value.empty() ? "Other"
                                           : level.field ? fmt::format("{} {}", level.title, value)
                                                         : value,
                                           partition.members[i], levels.subspan(1)));
    }
    return branchOf(std::move(label), std::move(children));
}

/// People sort named pipelines into folders, and that says more than their shaders do.
Column folderOrOwner(const Archive& archive)
{
    if (archive.size() == 0 || archive.capabilities().hasHashedNames)
        return ownerColumn(archive);
    const auto folderOf = [](const Pipeline& it) { return std::string_view(it.name).substr(0, it.name.find('/')); };
    return {
        .keyOf = [=](const Pipeline& it) { return std::hash<std::string_view>()(folderOf(it)); },
        .valueOf = [=](const Archive&, const Pipeline& it) { return ColumnValue{.label = std::string(folderOf(it))}; }};
}

UsageNode nodeOfComponents(const Archive& archive, const Sharing& sharing)
{
    const Partition owners(archive, folderOrOwner(archive), countUpTo(archive.size()));
    const auto shared = static_cast<std::uint32_t>(owners.values.size());
    const std::uint32_t unused = shared + 1;
    std::vector<std::uint32_t> ownerOf(archive.components.size(), unused);
    for (std::uint32_t owner = 0; owner < shared; ++owner) {
        for (const PipelineIndex pipeline : owners.members[owner])
            archive[pipeline].forEachComponent([&](ComponentIndex each) {
                ownerOf[each] = ownerOf[each] == unused || ownerOf[each] == owner ? owner : shared;
            });
    }
    pso::PerKind<std::map<std::uint32_t, std::vector<UsageNode>>> leaves;
    for (const ComponentIndex each : sharing.components()) {
        if (sharing.sizeOf(each) > 0)
            leaves[archive.components[each].kind][ownerOf[each]].push_back(
                {.weight = sharing.sizeOf(each), .component = each});
    }
    std::vector<UsageNode> kinds;
    for (const ComponentKind kind : allComponentKinds) {
        std::vector<UsageNode> groups;
        for (auto& [owner, some] : leaves[kind])
            groups.push_back(branchOf(owner == shared   ? "Shared"
                                      : owner == unused ? "Unused"
                                                        : owners.values[owner].label,
                                      std::move(some)));
        if (!groups.empty())
            kinds.push_back(branchOf(std::string(label(kind)), std::move(groups)));
    }
    return branchOf("All", std::move(kinds));
}

} // namespace

UsageTree::UsageTree(const Archive& archive, const Sharing& sharing)
    : weighsBytes(!archive.capabilities().lacksShaderCode()),
      root(weighsBytes ? nodeOfComponents(archive, sharing)
                       : nodeOfPipelines(archive, "All", countUpTo(archive.size()),
                                         std::array{findColumn(archive, "kind").value(), ownerColumn(archive),
                                                    passColumn(archive)}))
{
}

} // namespace psokiln
