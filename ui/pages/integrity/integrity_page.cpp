#include "ui/pages/integrity/integrity_page.h"

#include "base/wording.h"
#include "formats/regions.h"
#include "operations/verify.h"
#include "ui/pages/integrity/checksum_table.h"
#include "ui/pages/integrity/explain_dialog.h"
#include "ui/pages/integrity/file_map.h"
#include "ui/pages/integrity/hex_view.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTabWidget>
#include <QToolButton>

namespace psokiln::ui {
namespace {

enum Tab : std::uint8_t { bytesTab, affectedTab, componentsTab, pipelinesTab };

/// Hidden if engines have left no dumps.
QWidget* dumpOffer(Document& document)
{
    auto* button = withName("showDump", new QPushButton(tr("Open a dump")));
    auto* menu = new QMenu(button);
    for (const Path& path : document.dumps()) {
        withName(qs(fileName(path)), menu->addAction(asCaption(qs(fileName(path))), button, [&document, button, path] {
            document.check(readDump(path).and_then(
                [&](const EngineDump& dump) { return showDump(*button, dump, &document.archive()); }));
        }));
    }
    button->setMenu(menu);
    const QString text = tr("Apart from this check, an engine has left %1 of pipelines that it failed to load.");
    QWidget* offer = widgetWith(row({{plainLabel(text.arg(qs(counted(document.dumps().size(), "dump")))), 1}, button}));
    if (document.dumps().empty())
        offer->hide();
    return offer;
}

} // namespace

IntegrityPage::IntegrityPage(Document& document, const Actions& actions)
    : Page(document),
      m_icon(new QLabel),
      m_verdict(named(tr("Integrity verdict"), titleLabel())),
      m_findings(
          named(tr("Findings"), new TableView({tr("Finding"), tr("What happened"), tr("Pipelines")}, {25, 0, 10}))),
      m_detail(named(tr("Finding detail"), plainLabel())),
      m_files(named(tr("File"), new QComboBox)),
      m_map(named(tr("File map"), new FileMap)),
      m_tabs(named(tr("Integrity details"), new QTabWidget)),
      m_hexTitle(named(tr("Bytes title"), plainLabel())),
      m_hex(named(tr("Bytes"), new HexView)),
      m_affected(named(tr("Affected"), new TableView({tr("Pipeline"), tr("Status")}, {0, 22},
                                                     tr("This stops no pipeline from loading.")))),
      m_components(named(tr("Component CRCs"), new ChecksumTable(tr("Component")))),
      m_pipelines(named(tr("Pipeline CRCs"), new ChecksumTable(tr("Pipeline")))),
      m_findingsPane(widgetWith(column({{m_findings, 1}, m_detail})))
{
    m_tabs->addTab(widgetWith(column({m_hexTitle, {m_hex, 1}}, spacing::tight)), tr("Bytes"));
    m_tabs->addTab(m_affected, {});
    m_tabs->addTab(m_components, tr("Component CRCs"));
    m_tabs->addTab(m_pipelines, tr("Pipeline CRCs"));
    m_tabs->setCurrentIndex(anyErrors(document.findings()) ? bytesTab : componentsTab);
    QToolButton* siblings = buttonFor(actions.openSiblings);
    siblings->setVisible(std::ranges::count(document.findings(), Code::danglingReference, &Finding::code) > 0);
    setLayout(column({row({m_icon, {m_verdict, 1}, buttonFor(actions.repair)}),
                      dumpOffer(document),
                      {splitter(Qt::Vertical, {{m_findingsPane, 30}, {column({m_files, m_map, {m_tabs, 1}}), 70}}), 1},
                      row({siblings,
                           buttonFor(actions.explain),
                           buttonFor(actions.checkFreshness),
                           {},
                           buttonFor(actions.saveReport)})},
                     spacing::page));

    connect(m_files, &QComboBox::activated, this, &IntegrityPage::showFile);
    connect(m_findings, &TableView::chosen, this, &IntegrityPage::chooseFinding);
    connect(m_map, &FileMap::offsetChosen, this, &IntegrityPage::showOffset);
    connect(m_components, &TableView::chosen, this, [this](ComponentIndex component) {
        if (m_shown.snapshot == m_document.snapshot())
            selection().selectComponent(component);
        showPlace(m_shown.snapshot, m_shown.snapshot->archive().components[component].place);
    });
    connect(m_affected, &TableView::chosen, this,
            [this](PipelineIndex it) { select(*(*m_found)[m_finding].snapshot, it); });
    connect(m_pipelines, &TableView::chosen, this, [this](PipelineIndex pipeline) {
        select(*m_shown.snapshot, pipeline);
        showPlace(m_shown.snapshot, m_shown.snapshot->archive()[pipeline].place);
    });
    connect(&document, &Document::fileStateChanged, this, &IntegrityPage::followOutput, Qt::QueuedConnection);
    connect(&m_watcher, &DiskWatcher::changed, this, &IntegrityPage::followOutput);
}

Page::PageReport IntegrityPage::report() const
{
    return {"integrity", [shown = m_shown.snapshot, found = m_found](Job&) {
                return operations::integrityReport(shown->archive(), shown->sharing.counts(),
                                                   std::vector<Finding>(found->begin(), found->end()));
            }};
}

void IntegrityPage::showEvent(QShowEvent* event)
{
    Page::showEvent(event);
    followOutput();
}

/// Reads the document's output whenever that is a file which the document was not read from, and has changed.
void IntegrityPage::followOutput()
{
    if (!isVisible())
        return;
    const FileVersion output = FileVersion::current(m_document.output(), FileKind::archive);
    const bool isOwn = std::ranges::any_of(m_document.archive().files, [&](const SourceFile& it) {
        return it.stamp == output.stamp && isSameFile(it.path, output.path);
    });
    const auto stamp = isOwn || m_document.output().empty() ? std::nullopt : output.stamp;
    if (!m_document.output().empty()) {
        FileVersions watched;
        watched.add(output);
        m_watcher.watch(watched);
    }
    if (std::exchange(m_outputStamp, stamp) == stamp) {
        showVerdict();
        return;
    }
    m_reading.abandon();
    m_output = {};
    showArchive();
    if (stamp)
        m_reading.start(Calculation::slow, std::bind_front(openSnapshot, output.path),
                        [this](const Result<SnapshotPtr>& read) {
                            m_output = read;
                            showArchive();
                            showSelection();
                        });
}

void IntegrityPage::showArchive()
{
    std::vector<ShownFinding> found;
    m_choices.clear();
    m_files->clear();
    for (const SnapshotPtr& snapshot : {m_output.value_or(nullptr), m_document.snapshot()}) {
        if (!snapshot)
            continue;
        const bool isOutput = snapshot != m_document.snapshot();
        for (const Finding& finding : isOutput ? snapshot->archive().findings : m_document.findings())
            found.push_back({finding, snapshot});
        for (std::uint32_t i = 0; const SourceFile& file : snapshot->archive().files) {
            m_choices.push_back({snapshot, i++});
            m_files->addItem(qs(file.name()) + (isOutput        ? tr(", as last baked")
                                                : m_outputStamp ? tr(", as it was opened")
                                                                : ""));
        }
    }
    m_files->setVisible(m_choices.size() > 1);
    m_found = std::make_shared<std::vector<ShownFinding>>(std::move(found));
    m_findings->table().setItems(countUpTo(m_found->size()), [found = m_found](std::size_t index, int column) {
        const Finding& finding = (*found)[index];
        if (column == 0)
            return Cell{.text = qs(info(finding.code).title),
                        .icon = iconOf(finding.severity()),
                        .toolTip = qs(name(finding.severity())) + ": " + qs(info(finding.code).name)};
        return column == 1 ? Cell{qs(finding.message)} : Cell::count(finding.pipelines.size());
    });
    m_findingsPane->setVisible(!m_found->empty());
    m_tabs->setTabVisible(affectedTab, !m_found->empty());
    showFile(0);
    showVerdict();
    if (!m_found->empty())
        showFinding(0);
}

void IntegrityPage::showVerdict()
{
    const auto errors = static_cast<std::size_t>(std::ranges::count(*m_found, Severity::error, &Finding::severity));
    const auto [status, words] = [&]() -> std::pair<Status, QString> {
        if (errors > 0)
            return {Status::damaged, tr("%1 found").arg(qs(counted(errors, "error")))};
        if (!m_output)
            return {Status::damaged, qs(m_output.error().message)};
        if (m_outputStamp && !*m_output)
            return {Status::unchecked, tr("Checking %1…").arg(qs(fileName(m_document.output())))};
        if (m_choices.empty())
            return {Status::unchecked, tr("There is no file to check yet. Rebake to write it.")};
        const QString file = qs(m_shown.snapshot->archive().files[m_shown.file].name());
        const QString unbaked = m_document.needsRebake() ? tr(", but it needs a rebake") : QString();
        if (m_shown.snapshot->sharing.counts().byStatus[Status::unchecked] > 0)
            return {Status::unchecked, tr("%1 reads well, and has no CRC for some or all of its pipelines").arg(file)};
        return {Status::good, tr("Every CRC in %1 matches").arg(file) + unbaked};
    }();
    m_icon->setPixmap(iconOf(status).pixmap(m_verdict->fontMetrics().height()));
    m_verdict->setText(words);
}

void IntegrityPage::showSelection()
{
    const Pipeline* current = m_document.currentPipeline();
    m_pipelines->showItem(current ? m_shown.snapshot->archive().findByNameOrAlias(current->name) : noPipeline);
    if (m_shown.snapshot == m_document.snapshot())
        m_components->showItem(selection().component());
}

void IntegrityPage::select(const Snapshot& holder, PipelineIndex pipeline)
{
    if (const PipelineIndex own = m_document.archive().find(holder.archive()[pipeline].name); own != noPipeline)
        selection().selectPipeline(own);
}

void IntegrityPage::showFile(int choice)
{
    m_files->setCurrentIndex(choice);
    const ShownFile before = std::exchange(m_shown, m_choices.empty() ? ShownFile{m_document.snapshot()}
                                                                      : m_choices[static_cast<std::size_t>(choice)]);
    if (m_shown.snapshot != before.snapshot) {
        m_components->listComponents(m_shown.snapshot);
        m_pipelines->listPipelines(m_shown.snapshot);
    }
    const Archive& archive = m_shown.snapshot->archive();
    std::vector<Place> damage;
    std::vector<Patch> rightBytes;
    for (const Finding& finding : archive.findings) {
        if (isDamage(finding.code) && finding.place && finding.place->file == m_shown.file) {
            damage.push_back(*finding.place);
            rightBytes.insert(rightBytes.end(), finding.patches.begin(), finding.patches.end());
        }
    }
    m_map->setVisible(!m_choices.empty());
    m_map->setFile(m_shown.snapshot, m_shown.file);
    m_hex->setBytes(m_choices.empty() ? SharedBytes() : archive.files[m_shown.file].bytes, std::move(damage),
                    std::move(rightBytes));
    m_hexTitle->setText(tr("Click the map to go to a part of the file."));
}

void IntegrityPage::showFinding(std::size_t index)
{
    m_finding = index;
    m_findings->showItem(static_cast<TableModel::Item>(index));
    const ShownFinding& finding = (*m_found)[index];
    const SnapshotPtr snapshot = finding.snapshot;
    const bool isOfOutput = snapshot != m_document.snapshot() && isDamage(finding.code);
    m_detail->setText(qs(finding.message) + '\n' + tr("Next: ") +
                      (isOfOutput ? tr("Rebake, which writes the file afresh.") : qs(finding.nextStep())));
    std::vector<PipelineIndex> affected =
        mapped(finding.pipelines, [&](const std::string& it) { return snapshot->archive().find(it); });
    std::erase(affected, noPipeline);
    m_tabs->setTabText(affectedTab, tr("Affected pipelines (%1)").arg(qs(grouped(affected.size()))));
    const auto cells = [snapshot](PipelineIndex pipeline, int column) {
        return column == 0 ? Cell::pipeline(*snapshot, pipeline) : Cell::status(snapshot->archive()[pipeline].status);
    };
    m_affected->table().setItems(std::move(affected), cells, pipelineRanks(snapshot));
    showPlace(snapshot, finding.place);
    if (!finding.place && !finding.pipelines.empty())
        m_tabs->setCurrentIndex(affectedTab);
}

void IntegrityPage::chooseFinding(std::size_t index)
{
    if (!m_found || index >= m_found->size())
        return;
    showFinding(index);
    if (const TableModel& affected = m_affected->table(); affected.rowCount() > 0)
        select(*(*m_found)[index].snapshot, affected.itemAt(affected.index(0, 0)));
}

void IntegrityPage::showPlace(const SnapshotPtr& snapshot, const std::optional<Place>& place)
{
    m_map->setMark(place);
    if (!place)
        return;
    const auto holder = std::ranges::find(m_choices, ShownFile{snapshot, place->file});
    if (holder != m_choices.end() && *holder != m_shown)
        showFile(static_cast<int>(holder - m_choices.begin()));
    m_hex->reveal(*place);
    const Archive& archive = snapshot->archive();
    const Region* region = regionAt(archive, place->file, place->offset);
    m_hexTitle->setText(tr("%1 from offset %2: %3")
                            .arg(qs(counted(place->size, "byte")), QString::number(place->offset),
                                 region ? nameOfRegion(*snapshot, *region) : tr("the end of the file")));
}

void IntegrityPage::showOffset(std::uint64_t offset)
{
    m_tabs->setCurrentIndex(bytesTab);
    const ShownFile shown = m_shown;
    const auto finding = std::ranges::find_if(*m_found, [&](const ShownFinding& it) {
        return it.place && ShownFile{it.snapshot, it.place->file} == shown && it.place->offset == offset;
    });
    if (finding != m_found->end()) {
        chooseFinding(static_cast<std::size_t>(finding - m_found->begin()));
    } else if (const Region* region = regionAt(shown.snapshot->archive(), shown.file, offset)) {
        showPlace(shown.snapshot, region->place);
        if (region->pipeline != noPipeline)
            select(*shown.snapshot, region->pipeline);
    }
}

} // namespace psokiln::ui
