#include "ui/pages/variant/family_view.h"

#include "compare/grouped_diff.h"
#include "model/combine.h"
#include "ui/pages/list/pipeline_rows.h"
#include "ui/support/text.h"

namespace psokiln::ui {
namespace {

std::vector<PipelineIndex> familyOf(const Snapshot& snapshot, PipelineIndex pipeline)
{
    const Archive& archive = snapshot.archive();
    const std::uint32_t family = snapshot.sharing.family(pipeline);
    std::vector<PipelineIndex> members = relativesOf(archive, pipeline);
    if (isNamedByHash(archive[archive.rootOf(pipeline)]) && family != Sharing::noFamily)
        members = indexesWhere(archive.size(), [&](PipelineIndex it) { return snapshot.sharing.family(it) == family; });
    const PipelineRows tree = PipelineRows::underBases(archive, members, {});
    return mapped(tree.rows(), &PipelineRows::Row::pipeline);
}

} // namespace

FamilyView::FamilyView(Document& document)
    : TableView({tr("Family"), tr("What it changes")}, {0, 0}), m_document(document)
{
    setSortingEnabled(false);
    wrapText();
    showPictures(2 * fontMetrics().height());
    connect(this, &TableView::chosen, this, [this](PipelineIndex it) { m_document.selection().select({it}); });
    connect(&document.thumbnails(), &Thumbnails::changed, viewport(), qOverload<>(&QWidget::update));
}

Cell FamilyView::cellOf(const Snapshot& snapshot, PipelineIndex pipeline, int column) const
{
    const Archive& archive = snapshot.archive();
    const PipelineIndex base = archive[pipeline].isVariant() ? archive[pipeline].base : m_members.front();
    if (column == 1)
        return {pipeline == base ? QString() : qs(describeChange(archive, archive, {base, pipeline}))};
    Cell cell = Cell::pipeline(snapshot, pipeline);
    cell.style = Cell::plain;
    cell.text = qs(snapshot.names().besideKin(pipeline));
    for (PipelineIndex each = pipeline; archive[each].isVariant(); each = archive[each].base)
        ++cell.depth;
    if (&snapshot == m_document.snapshot().get())
        cell.icon = thumbnailIcon(m_document, pipeline);
    return cell;
}

void FamilyView::showFamilyOf(PipelineIndex pipeline)
{
    const SnapshotPtr snapshot = m_document.snapshot();
    if (m_listed.lock() == snapshot && std::ranges::count(m_members, pipeline) > 0) {
        m_listing.abandon();
        showItem(pipeline);
        return;
    }
    table().awaitItems();
    m_members.clear();
    const auto list = [snapshot, pipeline] {
        return pipeline == noPipeline ? std::vector<PipelineIndex>() : familyOf(*snapshot, pipeline);
    };
    m_listing.start(snapshot->archive().size(), list, [this, snapshot, pipeline](std::vector<PipelineIndex> members) {
        if (snapshot != m_document.snapshot())
            return;
        m_listed = snapshot;
        m_members = std::move(members);
        table().setItems(m_members,
                         [this, snapshot](PipelineIndex it, int column) { return cellOf(*snapshot, it, column); });
        showItem(pipeline);
        Q_EMIT listed();
    });
}

} // namespace psokiln::ui
