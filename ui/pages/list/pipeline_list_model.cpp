#include "ui/pages/list/pipeline_list_model.h"

#include "base/wording.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QItemSelection>

namespace psokiln::ui {

void PipelineListModel::setListing(PipelineListing listing)
{
    beginResetModel();
    m_cells.clear();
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

QString PipelineListModel::titleOfGroup(const PipelineRows::Row& row) const
{
    const Column& grouping = *m_listing.request.layout.grouping;
    const QString label = qs(m_listing.request.groups->values[row.group].label);
    if (label.isEmpty())
        return tr("%1: none").arg(qs(grouping.title));
    if (grouping.name == "family") {
        return tr("Family of %1").arg(qs(names().startOf(row.pipeline)));
    }
    return grouping.field || grouping.name.starts_with("extra.") ? qs(grouping.title) + ": " + label : label;
}

/// A row leaves out the start of its name where its base or its heading has just said that.
QString PipelineListModel::shortName(const PipelineRows::Row& row) const
{
    QString name = qs(names()[row.pipeline]);
    if (row.depth == 0)
        return name;
    if (row.group == PipelineRows::noGroup)
        return archive()[row.pipeline].isVariant() ? qs(names().besideKin(row.pipeline)) : name;
    const QString start = titleOfGroup(row) + qs(Names::separator);
    return name.mid(name.startsWith(start) ? start.size() : 0);
}

Cell PipelineListModel::nameCell(const PipelineRows::Row& row) const
{
    if (row.isHeading)
        return {QString("%1 (%2)").arg(titleOfGroup(row), qs(grouped(row.children))), Cell::heading};
    const Pipeline& pipeline = archive()[row.pipeline];
    Cell cell{.text = shortName(row), .toolTip = Cell::pipeline(*m_listing.request.snapshot, row.pipeline).toolTip};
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
                std::ranges::copy(m_listing.members[row.group], std::back_inserter(pipelines));
        }
    }
    return pipelines;
}

void PipelineListModel::exportRows(const QItemSelection* selection, std::span<const int> columns, Rows& rows) const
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
    for (const PipelineIndex each : pipelines) {
        std::ranges::transform(columns, std::back_inserter(rows.emplace_back()), [&](int column) {
            return column == nameColumn
                       ? names()[each]
                       : valueCell(archive()[each],
                                   m_listing.request.layout.columns[static_cast<std::size_t>(column - 1)])
                             .data(Cell::exportRole)
                             .toString()
                             .toStdString();
        });
    }
    // The stored name is what an engine's log and the command line go by.
    if (archive().capabilities().hasHashedNames) {
        rows.front().push_back(tr("Stored name").toStdString());
        for (std::size_t i = 0; i < pipelines.size(); ++i)
            rows[i + 1].push_back(archive()[pipelines[i]].name);
    }
}

QVariant PipelineListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const PipelineRows::Row& row = rowAt(index.row());
    if (role == Cell::headingRole)
        return row.isHeading;
    if (role == detailRole) {
        const QStringList keywords = qsList(row.isHeading && titleOfGroup(row) == qs(names().startOf(row.pipeline))
                                                ? names().usualKeywords(row.pipeline)
                                                : std::span<const std::string>());
        return keywords.isEmpty() ? QString() : tr("Most of these have: ") + keywords.join(' ');
    }
    if (role == Cell::exportRole && index.column() == nameColumn)
        return qs(archive()[row.pipeline].name);
    if (role == Qt::DecorationRole && index.column() == nameColumn && !row.isHeading &&
        m_listing.request.layout.hasPictures && m_listing.request.snapshot == m_document.snapshot())
        return thumbnailIcon(m_document, row.pipeline);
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
