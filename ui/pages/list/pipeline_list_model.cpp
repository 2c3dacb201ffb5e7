#include "ui/pages/list/pipeline_list_model.h"

#include "base/wording.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QItemSelection>

namespace psokiln::ui {

void PipelineListModel::setListing(PipelineListing listing)
{
    beginResetModel();
    m_cells.clear();
    m_distinctions.clear();
    m_isUnbaked = {}; // It was for the earlier listing's archive.
    m_listing = std::move(listing);
    endResetModel();
}

void PipelineListModel::markUnbaked(std::function<bool(const Pipeline&)> isUnbaked)
{
    m_isUnbaked = std::move(isUnbaked);
    m_cells.clear();
    if (rowCount() > 0)
        Q_EMIT dataChanged(index(0, nameColumn), index(rowCount() - 1, nameColumn));
}

int PipelineListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_listing.rows.rows().size());
}

int PipelineListModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 1 + static_cast<int>(m_listing.request.layout.columns.size());
}

const Column* PipelineListModel::columnAt(const QModelIndex& index) const
{
    const ListLayout& layout = m_listing.request.layout;
    const PipelineRows::Row& row = rowAt(index.row());
    if (index.column() != nameColumn && !row.isHeading)
        return &layout.columns[static_cast<std::size_t>(index.column() - 1)];
    return row.group != PipelineRows::noGroup && row.depth == 0 ? &*layout.grouping : nullptr;
}

const Distinctions& PipelineListModel::distinctionsOf(std::uint32_t group) const
{
    if (!m_distinctions.contains(group))
        m_distinctions.insert(group, new Distinctions(archive(), m_listing.groups.members[group]));
    return *m_distinctions[group];
}

QString PipelineListModel::titleOfGroup(const PipelineRows::Row& row) const
{
    const Column& grouping = *m_listing.request.layout.grouping;
    const QString label = qs(m_listing.groups.values[row.group].label);
    if (label.isEmpty())
        return tr("%1: none").arg(qs(grouping.title));
    if (grouping.name == "family") {
        const Pipeline& first = archive()[row.pipeline];
        return tr("Like %1").arg(
            qs(isNamedByHash(first) ? headingColumn(archive()).valueOf(archive(), first).label : first.name));
    }
    return grouping.field || grouping.name.starts_with("extra.") ? qs(grouping.title) + ": " + label : label;
}

/// Under its base, "rock/wet" needs only "wet". A hash is the last resort.
QString PipelineListModel::shortName(const PipelineRows::Row& row) const
{
    const Pipeline& pipeline = archive()[row.pipeline];
    if (row.group == PipelineRows::noGroup && row.depth > 0 &&
        pipeline.name.starts_with(archive()[pipeline.base].name + '/'))
        return qs(pipeline.name.substr(archive()[pipeline.base].name.size() + 1));
    if (!pipeline.isReadable)
        return qs(pipeline.name);
    if (pipeline.isVariant() && isNamedByHash(archive()[pipeline.base]) &&
        pipeline.name.starts_with(archive()[pipeline.base].name + '/'))
        return shortName({pipeline.base, row.group, 0, row.depth}) +
               qs(pipeline.name.substr(archive()[pipeline.base].name.size()));
    if (!isNamedByHash(pipeline) || row.group == PipelineRows::noGroup)
        return qs(pipeline.name);
    return row.depth == 0 ? titleOfGroup(row) : qs(distinctionsOf(row.group).nameOf(pipeline));
}

Cell PipelineListModel::nameCell(const PipelineRows::Row& row) const
{
    if (row.isHeading)
        return {QString("%1 (%2)").arg(titleOfGroup(row), qs(grouped(row.children))), Cell::bold};
    const Pipeline& pipeline = archive()[row.pipeline];
    Cell cell{.text = shortName(row), .toolTip = qs(pipeline.name)};
    if (!isUsable(pipeline.status))
        cell.icon = iconOf(pipeline.status);
    if (m_isUnbaked && m_isUnbaked(pipeline)) {
        cell.text += " *";
        cell.style = Cell::italic;
        cell.toolTip += '\n' + tr("Has edits that are not baked yet.");
    }
    return cell;
}

Cell PipelineListModel::valueCell(const Pipeline& pipeline, const Column& column) const
{
    if (column.name == "status")
        return Cell::status(pipeline.status);
    const ColumnValue value = column.valueOf(archive(), pipeline);
    Cell cell = Cell::value(value);
    if (column.field && !value.label.empty()) {
        if (const std::string_view reason = archive().state(pipeline).whyIgnored(*column.field); !reason.empty())
            cell = {cell.text, Cell::dim | Cell::italic, {}, cell.text + '\n' + tr("Ignored. ") + qs(reason)};
    }
    return cell;
}

std::vector<PipelineIndex> PipelineListModel::pipelinesIn(const QItemSelection& selection) const
{
    std::vector<PipelineIndex> pipelines;
    const bool isOneRow = selection.size() == 1 && selection[0].height() == 1;
    for (const QItemSelectionRange& range : selection) {
        if (pipelines.empty())
            pipelines.reserve(range.height());
        for (const PipelineRows::Row& row :
             m_listing.rows.rows().subspan(range.top(), range.left() == 0 ? range.height() : 0)) {
            if (!row.isHeading)
                pipelines.push_back(row.pipeline);
            else if (isOneRow || m_listing.request.collapsed.contains(row.group))
                std::ranges::copy(m_listing.groups.members[row.group], std::back_inserter(pipelines));
        }
    }
    return pipelines;
}

std::vector<std::vector<std::string>> PipelineListModel::exportedRows(const QItemSelection* selection,
                                                                      std::span<const int> columns) const
{
    std::vector<PipelineIndex> pipelines;
    if (selection) {
        QItemSelection fromTheTop = *selection;
        std::ranges::sort(fromTheTop, {}, &QItemSelectionRange::top);
        pipelines = pipelinesIn(fromTheTop);
    } else {
        const PipelineListing::Request& shown = m_listing.request;
        for (const PipelineListing open = PipelineListing::of({shown.snapshot, shown.search, shown.layout});
             const PipelineRows::Row& row : open.rows.rows()) {
            if (!row.isHeading)
                pipelines.push_back(row.pipeline);
        }
    }
    std::vector<std::vector<std::string>> rows;
    for (const PipelineIndex each : pipelines) {
        std::ranges::transform(columns, std::back_inserter(rows.emplace_back()), [&](int column) {
            return column == nameColumn
                       ? archive()[each].name
                       : valueCell(archive()[each],
                                   m_listing.request.layout.columns[static_cast<std::size_t>(column - 1)])
                             .data(Cell::exportRole)
                             .toString()
                             .toStdString();
        });
    }
    return rows;
}

QVariant PipelineListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const PipelineRows::Row& row = rowAt(index.row());
    if (role == Cell::headingRole)
        return row.isHeading;
    if (role == detailRole) {
        const QStringList keywords =
            qsList(row.isHeading ? distinctionsOf(row.group).usualKeywords() : std::span<const std::string>());
        return keywords.isEmpty() ? QString() : tr("Usual keywords: ") + keywords.join(' ');
    }
    if (role == Cell::exportRole && index.column() == nameColumn)
        return qs(archive()[row.pipeline].name);
    const std::pair place(index.row(), index.column());
    if (!m_cells.contains(place))
        m_cells.insert(place, new Cell(index.column() == nameColumn ? nameCell(row)
                                       : row.isHeading              ? Cell()
                                                       : valueCell(archive()[row.pipeline], *columnAt(index))));
    return m_cells[place]->data(role);
}

QVariant PipelineListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section >= columnCount() ||
        (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Column* column =
        section == nameColumn ? nullptr : &m_listing.request.layout.columns[static_cast<std::size_t>(section - 1)];
    if (role == Qt::ToolTipRole)
        return asToolTip(column ? qs(column->name)
                                : tr("Right-click a heading to choose columns, or a value to filter by it."));
    return column ? qs(column->title) : tr("Pipeline");
}

} // namespace psokiln::ui
