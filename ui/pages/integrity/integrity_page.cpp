#include "ui/pages/integrity/integrity_page.h"

#include "base/wording.h"
#include "formats/regions.h"
#include "operations/verify.h"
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

TableView* checksumTable(const QString& subject)
{
    return new TableView({subject, QObject::tr("Status"), QObject::tr("Stored CRC"), QObject::tr("Computed CRC")},
                         {0, 22, 14, 15}, QObject::tr("There are none."));
}

Cell checksumCell(const Checksum& checksum, int column)
{
    const auto& crc = column == 3 ? checksum.computed : checksum.stored;
    const bool differ = checksum.stored && checksum.computed && checksum.stored != checksum.computed;
    return crc ? Cell{qs(crcText(*crc)), differ ? Cell::bold : Cell::plain} : Cell{"—", Cell::dim};
}

std::uint32_t crcIn(const Checksum& checksum, int column)
{
    return (column == 3 ? checksum.computed : checksum.stored).value_or(0);
}

std::vector<TableModel::Item> worstFirst(std::vector<TableModel::Item> items,
                                         const std::function<Status(TableModel::Item)>& statusOf)
{
    sortByRank(items, [&](TableModel::Item each) {
        return static_cast<std::uint32_t>(Status::damaged) - static_cast<std::uint32_t>(statusOf(each));
    });
    return items;
}

/// Something that has no bytes of its own in a file has no CRC either, and says why.
Cell statusCell(Status status, const Checksum& checksum, const QString& whyNone)
{
    if (status == Status::good && !checksum.stored)
        return {whyNone, Cell::dim, iconOf(Status::unchecked)};
    Cell cell = Cell::status(status);
    if (status == Status::damaged && checksum.stored && checksum.stored == checksum.computed)
        cell.text = QObject::tr("Needs damaged part");
    return cell;
}

/// Hidden if engines have left no dumps.
QWidget* dumpOffer(Document& document)
{
    auto* button = withName("showDump", new QPushButton(tr("Show the diagnosis")));
    auto* menu = new QMenu(button);
    for (const Path& path : document.dumps()) {
        withName(qs(fileName(path)), menu->addAction(asCaption(qs(fileName(path))), button, [&document, button, path] {
            document.check(readDump(path).and_then(
                [&](const EngineDump& dump) { return showDump(*button, dump, &document.archive()); }));
        }));
    }
    button->setMenu(menu);
    const QString text = tr("An engine could not load from this archive, and left %1 beside it.");
    QWidget* offer = widgetWith(row({{plainLabel(text.arg(qs(counted(document.dumps().size(), "dump")))), 1}, button}));
    if (document.dumps().empty())
        offer->hide();
    return offer;
}

} // namespace

IntegrityPage::IntegrityPage(Document& document, const Actions& actions)
    : Page(document),
      m_findings(named(tr("Findings"), new TableView({tr("Finding"), tr("What happened"), tr("Pipelines")}, {25, 0, 10},
                                                     tr("Nothing is wrong: every CRC and every reference holds.")))),
      m_detail(named(tr("Finding detail"), plainLabel())),
      m_files(named(tr("File"), new QComboBox)),
      m_map(named(tr("File map"), new FileMap)),
      m_tabs(named(tr("Integrity details"), new QTabWidget)),
      m_hexTitle(named(tr("Bytes title"), plainLabel())),
      m_hex(named(tr("Bytes"), new HexView)),
      m_affected(named(tr("Taken down"),
                       new TableView({tr("Pipeline"), tr("Status")}, {0, 22}, tr("No pipeline is taken down.")))),
      m_components(named(tr("Component CRCs"), checksumTable(tr("Component")))),
      m_pipelines(named(tr("Pipeline CRCs"), checksumTable(tr("Pipeline"))))
{
    m_tabs->addTab(widgetWith(column({m_hexTitle, {m_hex, 1}}, 4)), tr("Bytes"));
    m_tabs->addTab(m_affected, tr("Taken down"));
    m_tabs->addTab(m_components, tr("Components"));
    m_tabs->addTab(m_pipelines, tr("Pipelines"));
    m_tabs->setCurrentIndex(document.findings().empty() ? componentsTab : bytesTab);
    QToolButton* siblings = buttonFor(actions.openSiblings);
    siblings->setVisible(std::ranges::count(document.findings(), Code::danglingReference, &Finding::code) > 0);
    auto* buttons = row({buttonFor(actions.repair),
                         siblings,
                         buttonFor(actions.explain),
                         buttonFor(actions.checkFreshness),
                         buttonFor(actions.saveReport),
                         {}});
    setLayout(column({buttons,
                      dumpOffer(document),
                      {splitter(Qt::Vertical, {{column({{m_findings, 1}, m_detail}), 30},
                                               {column({m_files, m_map, {m_tabs, 1}}), 70}}),
                       1}},
                     8));

    for (const SourceFile& file : document.archive().files)
        m_files->addItem(qs(file.name()));
    m_files->setVisible(m_files->count() > 1);
    connect(m_files, &QComboBox::currentIndexChanged, this, &IntegrityPage::showFile);
    connect(m_findings, &TableView::chosen, this, &IntegrityPage::showFinding);
    connect(m_map, &FileMap::offsetChosen, this, &IntegrityPage::showOffset);
    connect(m_components, &TableView::chosen, this, [this](ComponentIndex component) {
        selection().selectComponent(component);
        showPlace(m_document.archive().components[component].place);
    });
    for (TableView* table : {m_affected, m_pipelines})
        connect(table, &TableView::chosen, &selection(), &Selection::selectPipeline);
    connect(m_pipelines, &TableView::chosen, this,
            [this](PipelineIndex pipeline) { showPlace(m_document.archive()[pipeline].place); });
}

Page::PageReport IntegrityPage::report() const
{
    return {"integrity", [shown = m_document.snapshot(), findings = m_document.findings()](Job&) {
                return operations::integrityReport(shown->archive(), shown->sharing.counts(), findings);
            }};
}

void IntegrityPage::showArchive()
{
    const auto findings = std::make_shared<const std::vector<Finding>>(m_document.findings());
    m_findings->table().setItems(countUpTo(findings->size()), [findings](std::size_t index, int column) {
        const Finding& finding = (*findings)[index];
        if (column == 0)
            return Cell{.text = qs(info(finding.code).title),
                        .icon = iconOf(finding.severity()),
                        .toolTip = qs(name(finding.severity())) + ": " + qs(info(finding.code).name)};
        return column == 1 ? Cell{qs(finding.message)} : Cell::count(finding.pipelines.size());
    });
    listComponents();
    listPipelines();
    showFile(static_cast<std::uint32_t>(std::max(m_files->currentIndex(), 0)));
    m_detail->setVisible(!findings->empty());
    m_tabs->setTabVisible(affectedTab, !findings->empty());
    if (!findings->empty()) {
        m_findings->showItem(0);
        showFinding(0);
    }
}

void IntegrityPage::listComponents()
{
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto list = [snapshot] {
        const auto used = snapshot->sharing.components();
        return worstFirst({used.begin(), used.end()},
                          [&](ComponentIndex each) { return snapshot->archive().components[each].status; });
    };
    const auto cells = [snapshot](ComponentIndex index, int column) {
        const Component& component = snapshot->archive().components[index];
        if (column != 1)
            return column == 0 ? Cell::component(snapshot->archive(), index) : checksumCell(component.checksum, column);
        const bool isInFile = index < snapshot->project.imported().components.size();
        return statusCell(component.status, component.checksum,
                          isInFile ? tr("No CRC of its own") : tr("Not in a file yet"));
    };
    const auto ranks = [snapshot](ComponentIndex index, int column) {
        const Component& component = snapshot->archive().components[index];
        if (column < 2)
            return column == 0 ? snapshot->ranksByDescription()[index] : static_cast<std::uint32_t>(component.status);
        return crcIn(component.checksum, column);
    };
    m_components->table().listItems(snapshot->sharing.components().size(), list, cells, ranks);
}

void IntegrityPage::listPipelines()
{
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto list = [snapshot] {
        return worstFirst(countUpTo(snapshot->archive().size()),
                          [&](PipelineIndex each) { return snapshot->archive()[each].status; });
    };
    const auto cells = [snapshot](PipelineIndex index, int column) {
        const Pipeline& pipeline = snapshot->archive()[index];
        if (column != 1)
            return column == 0 ? Cell::pipeline(snapshot->archive(), pipeline)
                               : checksumCell(pipeline.checksum, column);
        return statusCell(pipeline.status, pipeline.checksum, tr("New or edited"));
    };
    const auto ranks = [snapshot](PipelineIndex index, int column) {
        return crcIn(snapshot->archive()[index].checksum, column);
    };
    m_pipelines->table().listItems(snapshot->archive().size(), list, cells, pipelineRanks(snapshot, ranks));
}

void IntegrityPage::showSelection()
{
    m_pipelines->showItem(selection().current());
    m_components->showItem(selection().component());
}

void IntegrityPage::showFile(std::uint32_t file)
{
    const Archive& archive = m_document.archive();
    std::vector<Place> damage;
    std::vector<Patch> rightBytes;
    for (const Finding& finding : archive.findings) {
        if (isDamage(finding.code) && finding.place && finding.place->file == file) {
            damage.push_back(*finding.place);
            rightBytes.insert(rightBytes.end(), finding.patches.begin(), finding.patches.end());
        }
    }
    m_map->setFile(m_document.snapshot(), file);
    m_hex->setBytes(file < archive.files.size() ? archive.files[file].bytes : SharedBytes(), std::move(damage),
                    std::move(rightBytes));
    m_hexTitle->setText(tr("Click the map to go to a part of the file."));
}

void IntegrityPage::showFinding(std::size_t index)
{
    const Finding& finding = m_document.findings()[index];
    m_detail->setText(qs(finding.message) + '\n' + tr("Next: ") + qs(finding.nextStep()));
    std::vector<PipelineIndex> affected;
    for (const std::string& name : finding.pipelines) {
        if (const PipelineIndex pipeline = m_document.archive().find(name); pipeline != noPipeline)
            affected.push_back(pipeline);
    }
    m_tabs->setTabText(affectedTab, tr("Taken down (%1)").arg(qs(grouped(affected.size()))));
    const auto cells = [snapshot = m_document.snapshot()](PipelineIndex pipeline, int column) {
        return column == 0 ? Cell::pipeline(snapshot->archive(), snapshot->archive()[pipeline])
                           : Cell::status(snapshot->archive()[pipeline].status);
    };
    m_affected->table().setItems(std::move(affected), cells, pipelineRanks(m_document.snapshot()));
    showPlace(finding.place);
    if (!finding.place)
        m_tabs->setCurrentIndex(affectedTab);
}

void IntegrityPage::showPlace(const std::optional<Place>& place)
{
    m_map->setMark(place);
    if (!place)
        return;
    m_files->setCurrentIndex(static_cast<int>(place->file));
    m_hex->reveal(*place);
    const Region* region = regionAt(m_document.archive(), place->file, place->offset);
    m_hexTitle->setText(tr("%1 from offset %2: %3")
                            .arg(qs(counted(place->size, "byte")), QString::number(place->offset),
                                 region ? qs(describe(m_document.archive(), *region)) : tr("the end of the file")));
}

void IntegrityPage::showOffset(std::uint64_t offset)
{
    const auto file = static_cast<std::uint32_t>(m_files->currentIndex());
    m_tabs->setCurrentIndex(bytesTab);
    const auto& findings = m_document.findings();
    const auto finding = std::ranges::find_if(
        findings, [&](const Finding& it) { return it.place && it.place->file == file && it.place->offset == offset; });
    if (finding != findings.end()) {
        m_findings->showItem(static_cast<TableModel::Item>(finding - findings.begin()));
        showFinding(static_cast<std::size_t>(finding - findings.begin()));
    } else if (const Region* region = regionAt(m_document.archive(), file, offset)) {
        showPlace(region->place);
        if (region->pipeline != noPipeline)
            selection().selectPipeline(region->pipeline);
    }
}

} // namespace psokiln::ui
