#include "ui/models/pipeline_list_model.h"

#include "analysis/field_listing.h"
#include "analysis/machine_stats.h"
#include "analysis/materials.h"
#include "ui/support/text.h"

#include <numeric>

namespace psokiln::ui {
namespace {

QString stagesOf(const Pipeline& pipeline)
{
    QStringList stages;
    for (const Slot slot : slotsInViewOrder().first(pso::stageCount)) {
        if (pipeline.components[slot] != noComponent)
            stages.append(qs(name(slot)).toUpper());
    }
    return pipeline.kind == PipelineKind::rayTracing ? "RT" : stages.join(' ');
}

} // namespace

PipelineListModel::PipelineListModel(QObject* parent)
    : TreeModel({tr("Pipeline"), tr("Status"), tr("Stages"), tr("Debug name")}, parent)
{
}

void PipelineListModel::setPipelines(SnapshotPtr snapshot, std::vector<PipelineIndex> shown, Grouping grouping)
{
    beginResetModel();
    m_snapshot = std::move(snapshot);
    m_shown = std::move(shown);
    m_grouping = grouping;
    rebuild();
    endResetModel();
}

void PipelineListModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = column;
    m_sortOrder = order;
    if (m_snapshot)
        setPipelines(m_snapshot, m_shown, m_grouping);
}

QString PipelineListModel::headingFor(PipelineIndex pipeline, std::uint32_t key) const
{
    if (m_grouping == Grouping::shader)
        return key == noComponent ? tr("No shader") : qs(m_snapshot->archive().describe(key));
    return key == Sharing::noFamily ? tr("In no family") : tr("Like %1").arg(qs(m_snapshot->archive()[pipeline].name));
}

void PipelineListModel::rebuild()
{
    std::vector<Node> parents(m_shown.size() + 1, root);
    std::unordered_map<std::uint32_t, Node> headingByKey;
    m_headings.clear();
    m_memberCounts.clear();
    for (std::size_t i = 0; i < m_shown.size() && m_grouping != Grouping::none; ++i) {
        const Pipeline& pipeline = m_snapshot->archive()[m_shown[i]];
        if (m_grouping == Grouping::base) {
            const auto base = std::ranges::lower_bound(m_shown, pipeline.base);
            parents[i + 1] =
                base != m_shown.end() && *base == pipeline.base ? static_cast<Node>(base - m_shown.begin() + 1) : root;
            continue;
        }
        const std::uint32_t key =
            m_grouping == Grouping::family ? m_snapshot->sharing.family(m_shown[i]) : mainShader(pipeline);
        const auto [heading, isNew] = headingByKey.try_emplace(key, parents.size());
        if (isNew) {
            parents.push_back(root);
            m_headings.append(headingFor(m_shown[i], key));
            m_memberCounts.push_back(0);
        }
        parents[i + 1] = heading->second;
        ++m_memberCounts[heading->second - m_shown.size() - 1];
    }

    std::vector<Node> order(parents.size() - 1);
    std::iota(order.begin(), order.end(), 1);
    if (m_sortColumn >= 0)
        sortByCell(order, m_sortOrder, [this](Node node) { return cell(node, m_sortColumn); });
    setShape(parents, order);
}

PipelineIndex PipelineListModel::pipelineAt(const QModelIndex& index) const
{
    return index.isValid() && nodeAt(index) <= m_shown.size() ? m_shown[nodeAt(index) - 1] : noPipeline;
}

QModelIndex PipelineListModel::indexOf(PipelineIndex pipeline) const
{
    const auto found = std::ranges::lower_bound(m_shown, pipeline);
    return found != m_shown.end() && *found == pipeline ? indexOfNode(static_cast<Node>(found - m_shown.begin() + 1))
                                                        : QModelIndex();
}

Cell PipelineListModel::cell(Node node, int column) const
{
    if (node > m_shown.size()) {
        const auto heading = static_cast<int>(node - m_shown.size() - 1);
        const QString& title = m_headings[heading];
        const QString withoutFolder = m_grouping == Grouping::shader ? title.mid(title.lastIndexOf('/') + 1) : title;
        return column == nameColumn
                   ? Cell{.text = QString("%1 (%2)").arg(withoutFolder, QString::number(m_memberCounts[heading])),
                          .style = Cell::bold,
                          .toolTip = title}
                   : Cell();
    }
    const Pipeline& pipeline = m_snapshot->archive()[m_shown[node - 1]];
    if (column == labelColumn)
        return {qs(debugLabel(m_snapshot->archive(), pipeline)), Cell::dim};
    if (column == statusColumn)
        return Cell::status(pipeline.status);
    return column == stagesColumn ? Cell{stagesOf(pipeline), Cell::dim}
                                  : Cell{.text = qs(pipeline.name), .toolTip = qs(pipeline.name)};
}

QVariant PipelineListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    Cell shown = cell(nodeAt(index), index.column());
    if (role == Cell::exportRole)
        return shown.data(role);
    // Under its base, "rock/wet" needs only "wet".
    if (const PipelineIndex above = pipelineAt(index.parent()); above != noPipeline && index.column() == nameColumn) {
        if (const QString prefix = qs(m_snapshot->archive()[above].name) + '/';
            shown.text.startsWith(prefix) && shown.text != prefix)
            shown.text.remove(0, prefix.size());
    }
    // So does a pipeline under the shader variant that its name starts with.
    if (const Node heading = nodeAt(index.parent());
        heading > m_shown.size() && index.column() == nameColumn && m_grouping == Grouping::shader) {
        if (const QString prefix = m_headings[static_cast<int>(heading - m_shown.size() - 1)] + ' ';
            shown.text.startsWith(prefix))
            shown.text.remove(0, prefix.size());
    }
    return shown.data(role);
}

} // namespace psokiln::ui
