#include "ui/pages/sharing/sharing_page.h"

#include "base/wording.h"
#include "operations/info.h"
#include "ui/pages/sharing/sharing_diagram.h"
#include "ui/pages/sharing/treemap.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"

#include <QLabel>
#include <QTabWidget>
#include <QToolButton>

namespace psokiln::ui {
namespace {

TableView* pipelineTable(const QString& placeholder)
{
    return new TableView(
        {QObject::tr("Pipeline"), QObject::tr("Status"), QObject::tr("Shared"), QObject::tr("Its own")},
        {0, 14, 13, 13}, placeholder);
}

} // namespace

SharingPage::SharingPage(Document& document, const Actions& actions)
    : Page(document),
      m_summary(named(tr("Sharing summary"), plainLabel())),
      m_treemap(named(tr("Treemap"), new Treemap(document))),
      m_diagram(named(tr("Sharing diagram"), new SharingDiagram(document))),
      m_details(new QTabWidget),
      m_usersTitle(headingLabel()),
      m_users(named(tr("Users"), pipelineTable(tr("Click a component anywhere to list the pipelines that use it.")))),
      m_bytes(named(tr("Bytes by pipeline"), pipelineTable(tr("This archive has no pipelines."))))
{
    m_details->addTab(widgetWith(column({m_diagram}, 4)), tr("Selection"));
    m_details->addTab(widgetWith(column({m_usersTitle, {m_users, 1}}, 4)), tr("Users of a component"));
    m_details->addTab(m_bytes, tr("Bytes by pipeline"));
    setLayout(column({row({{m_summary, 1}, buttonFor(actions.fold)}),
                      {splitter(Qt::Vertical, {{m_treemap, 62}, {m_details, 38}}), 1}},
                     8));

    for (TableView* table : {m_users, m_bytes})
        connect(table, &TableView::chosen, &selection(), &Selection::selectPipeline);
    connect(&selection(), &Selection::componentChosen, this, [this] { m_details->setCurrentIndex(1); });
}

void SharingPage::listPipelines(TableView& table, std::size_t count,
                                std::function<std::vector<PipelineIndex>()> list) const
{
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto bytesIn = [snapshot](PipelineIndex index, int column) {
        const PipelineBytes bytes = snapshot->sharing.bytes(snapshot->archive(), index);
        return column == 2 ? bytes.shared : bytes.exclusive;
    };
    const auto cells = [snapshot, bytesIn](PipelineIndex index, int column) {
        const Pipeline& pipeline = snapshot->archive()[index];
        if (column < 2)
            return column == 0 ? Cell::pipeline(snapshot->archive(), pipeline) : Cell::status(pipeline.status);
        return Cell::bytes(bytesIn(index, column));
    };
    table.table().listItems(count, std::move(list), cells, pipelineRanks(snapshot, bytesIn));
}

Page::PageReport SharingPage::report() const
{
    return {"sharing", [shown = project()](Job&) { return operations::sharing(shown); }};
}

void SharingPage::showArchive()
{
    const PipelineCounts& counts = m_document.snapshot()->sharing.counts();
    const QString folding =
        counts.couldBeVariants == 0
            ? tr("No full pipeline could be a variant of another.")
            : tr("%1 could be derived from others.").arg(qs(counted(counts.couldBeVariants, "full pipeline")));
    m_treemap->setTree({}, {});
    const SnapshotPtr shown = m_document.snapshot();
    const auto work = [shown] {
        return shareLarge(std::make_unique<UsageTree>(shown->archive(), shown->sharing), shown->archive().size());
    };
    m_calculation.start(shown->archive().size(), work, [this, shown, folding](std::shared_ptr<const UsageTree> tree) {
        m_summary->setText((tree->weighsBytes ? tr("Area is bytes; colour is reuse. ") : tr("Area is pipelines. ")) +
                           folding);
        m_treemap->setTree(shown, std::move(tree));
    });
    m_listed.reset();
    listPipelines(*m_bytes, m_document.archive().size(), [snapshot = m_document.snapshot()] {
        return orderByOwnBytes(snapshot->archive(), snapshot->sharing);
    });
}

void SharingPage::showSelection()
{
    m_treemap->update();
    m_diagram->refresh();
    m_bytes->showItem(selection().current());
    const ComponentIndex component = selection().component();
    if (std::exchange(m_listed, component) == component)
        return;
    const Archive& archive = m_document.archive();
    const std::size_t users = component == noComponent ? 0 : m_document.snapshot()->sharing.userCount(component);
    m_usersTitle->setVisible(component != noComponent);
    if (component != noComponent)
        m_usersTitle->setText(qs(archive.describe(component) + ", " + byteSize(archive.components[component].size) +
                                 ", used by " + counted(users, "pipeline")));
    listPipelines(*m_users, users, [snapshot = m_document.snapshot(), component] {
        return component == noComponent ? std::vector<PipelineIndex>()
                                        : snapshot->sharing.users(snapshot->archive(), component);
    });
}

} // namespace psokiln::ui
