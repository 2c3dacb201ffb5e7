#include "ui/pages/overview/overview_page.h"

#include "analysis/cause_text.h"
#include "analysis/contents.h"
#include "analysis/machine_stats.h"
#include "base/wording.h"
#include "operations/info.h"
#include "ui/pages/overview/material_tables.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/bar_chart.h"
#include "ui/widgets/item_view.h"

#include <QHeaderView>
#include <QLabel>
#include <QTabWidget>

#include <cmath>

namespace psokiln::ui {
namespace {

constexpr std::size_t topCauses = 3;

QString describeContents(const Archive& archive)
{
    QStringList lines;
    const std::vector<std::string> applications =
        mapped(archive.applications, [&](const Application& application) { return describe(application); });
    if (!applications.empty())
        lines.append(tr("Recorded from %1.").arg(qs(listed(applications))));
    for (const pso::DriverCache& cache : archive.driverCaches)
        lines.append(tr("Baked for %1, with %2.").arg(qs(cache.driver.describeGpu()), qs(cache.driver.version)));
    if (const std::vector<Unused> unused = unusedIn(archive); !unused.empty())
        lines.append(tr("Unused, and dropped by pruning: %1.").arg(qs(describe(unused))));
    for (const Finding& finding : archive.findings) {
        if (std::ranges::count(
                std::array{Code::shaderNames, Code::foreignKeys, Code::staleEntry, Code::skippedFile, Code::staleCache},
                finding.code) &&
            lines.size() < 5)
            lines.append(qs(finding.message + ' ' + finding.advice));
    }
    return lines.join('\n');
}

/// The figures that take a look at every component or pipeline.
struct Figures {
    static constexpr std::size_t mostRows = 50;

    Figures(const Archive& archive, const Sharing& sharing)
        : contents(describeContents(archive)),
          materials(countMaterials(archive, sharing)),
          shadersByWaves(countByOccupancy(archive)),
          largest(greatestComponents(sharing, &Sharing::sizeOf, mostRows)),
          mostShared(greatestComponents(sharing, &Sharing::userCount, mostRows))
    {
        for (const ComponentIndex component : sharing.components())
            ++byReuse[static_cast<qsizetype>(reuseStepOf(sharing.userCount(component)))];
    }

    QString contents;
    MaterialCounts materials;
    std::map<std::uint32_t, int> shadersByWaves;
    std::vector<ComponentIndex> largest;
    std::vector<ComponentIndex> mostShared;
    QList<double> byReuse = QList<double>(std::ssize(reuseSteps()));
};

} // namespace

OverviewPage::OverviewPage(Document& document)
    : Page(document),
      m_contents(named(tr("Contents"), plainLabel())),
      m_causes(named(tr("Top causes"), new TableView({tr("What to cut first"), tr("Pipelines saved")}, {0, 24},
                                                     tr("No single cause multiplies the pipelines.")))),
      m_bytes(new BarChart(Qt::Horizontal)),
      m_reuse(new BarChart(Qt::Vertical)),
      m_occupancy(named(tr("Occupancy"), new BarChart(Qt::Vertical))),
      m_largest(
          named(tr("Largest components"), new TableView({tr("Component"), tr("Size")}, {0, 14}, tr("No components.")))),
      m_mostShared(named(tr("Most shared components"),
                         new TableView({tr("Component"), tr("Users")}, {0, 12}, tr("No components.")))),
      m_sizes(named(tr("Sizes"), new QTabWidget))
{
    m_sizes->addTab(m_bytes, tr("Bytes by kind"));
    m_sizes->addTab(m_largest, tr("Largest"));
    m_sizes->addTab(m_mostShared, tr("Most shared"));
    m_sizes->setTabToolTip(m_sizes->addTab(m_reuse, tr("Reuse")), tr("Components by their number of users"));
    const int waves = m_sizes->addTab(m_occupancy, tr("Waves"));
    m_sizes->setTabToolTip(waves, tr("Shaders by how many waves run at once. More is better."));
    m_sizes->setTabVisible(waves, document.archive().target != pso::bytecodeTarget);
    m_causes->setSortingEnabled(false);
    m_causes->setFixedHeight(m_causes->horizontalHeader()->sizeHint().height() + 2 * m_causes->frameWidth() +
                             int{topCauses} * m_causes->verticalHeader()->defaultSectionSize());
    setLayout(column({row({{addTile(tr("Health")), 1}, {addTile(tr("Pipeline count")), 1}}),
                      row({{addTile(tr("Size")), 1}, {addTile(tr("Saving")), 1}}),
                      m_contents,
                      m_causes,
                      {m_sizes, 1}},
                     8));
    connect(m_causes, &TableView::chosen, this, [this](std::size_t index) { Q_EMIT causeChosen(m_axes[index]); });
    for (TableView* table : {m_largest, m_mostShared})
        connect(table, &TableView::chosen, &selection(), &Selection::selectComponent);
}

QWidget* OverviewPage::addTile(const QString& name)
{
    const Tile& tile = m_tiles.emplace_back(Tile{named(name, headingLabel()), plainLabel()});
    QFont large = tile.figure->font();
    large.setPointSizeF(large.pointSizeF() * 1.2);
    tile.figure->setFont(large);
    tile.caption->setForegroundRole(QPalette::PlaceholderText);
    tile.caption->setAlignment(Qt::AlignTop);
    auto* frame = new QFrame;
    frame->setFrameShape(QFrame::StyledPanel);
    frame->setBackgroundRole(QPalette::Base);
    frame->setAutoFillBackground(true);
    frame->setLayout(column({tile.figure, {tile.caption, 1}}, 5));
    frame->layout()->setSpacing(0);
    return frame;
}

Page::PageReport OverviewPage::report() const
{
    return {"overview", [shown = project()](Job&) { return operations::info(shown); }};
}

void OverviewPage::showArchive()
{
    showTotals();
    showCauses();
    m_largest->table().awaitItems();
    m_mostShared->table().awaitItems();
    const auto work = [snapshot = m_document.snapshot()] { return Figures(snapshot->archive(), snapshot->sharing); };
    m_calculation.start(m_document.archive().size(), work, [this](Figures figures) {
        m_contents->setText(figures.contents);
        m_contents->setVisible(!figures.contents.isEmpty());
        // Without code, bytes say little. What multiplies the count is shaders and keywords.
        m_sizes->setVisible(figures.materials.empty());
        delete std::exchange(m_materials, nullptr);
        if (!figures.materials.empty()) {
            m_materials = new MaterialTables(std::move(figures.materials));
            connect(m_materials, &MaterialTables::queryChosen, this, &OverviewPage::queryChosen);
            static_cast<QBoxLayout*>(layout())->addWidget(m_materials, 1);
        }
        showBytesByKind();
        showReuse(figures.byReuse);
        showOccupancy(figures.shadersByWaves);
        showTop(*m_largest, std::move(figures.largest), Cell::bytes, &Sharing::sizeOf);
        showTop(*m_mostShared, std::move(figures.mostShared), Cell::count, &Sharing::userCount);
    });
}

void OverviewPage::showTotals()
{
    const Archive& archive = m_document.archive();
    const PipelineCounts& counts = m_document.snapshot()->sharing.counts();
    const SharingTotals& totals = m_document.snapshot()->sharing.totals();
    const auto show = [this](std::size_t tile, const std::string& figure, const std::string& caption) {
        m_tiles[tile].figure->setText(qs(figure));
        m_tiles[tile].caption->setText(qs(caption));
    };

    const std::uint64_t unusable = counts.byStatus[Status::damaged] + counts.byStatus[Status::incomplete];
    const bool isSound = !anyErrors(archive.findings);
    if (unusable > 0)
        show(0, "✕ " + grouped(unusable) + (counts.byStatus[Status::damaged] == unusable ? " damaged" : " unusable"),
             grouped(counts.total - unusable) + " usable. Integrity says why.");
    else if (const std::size_t errors = m_document.snapshot()->project.errors().size())
        show(0, "✕ " + counted(errors, "error") + " in the recipe", "It cannot be baked. Integrity says why.");
    else if (!isSound)
        show(0, "✕ Damaged", "Every pipeline is whole, but the file needs repair.");
    else if (const std::uint64_t unchecked = counts.byStatus[Status::unchecked])
        show(0, "Readable",
             "References hold, but " + counted(unchecked, "pipeline has", "pipelines have") + " no CRC.");
    else
        show(0, "✓ All good",
             archive.files.empty() ? "Every pipeline can be baked." : "Every CRC and reference holds.");
    QPalette tinted;
    tinted.setColor(QPalette::Text, isSound ? colors::good : colors::bad);
    m_tiles[0].figure->setPalette(tinted);

    const std::string traced = counts.rayTracing ? grouped(counts.rayTracing) + " ray tracing, " : "";
    show(1, counted(counts.total, "pipeline"),
         grouped(counts.graphics) + " graphics, " + grouped(counts.compute) + " compute, " + traced +
             counted(counts.variants, "variant"));
    std::uint64_t onDisk = 0;
    for (const SourceFile& file : archive.files)
        onDisk += file.bytes.size();
    show(2, byteSize(totals.bytes),
         "in " + counted(totals.unique, "component") + (onDisk ? "; " + byteSize(onDisk) + " as opened on disk" : ""));
    show(3, std::to_string(totals.percentSaved()) + " % saved",
         "by sharing; " + byteSize(totals.unsharedBytes) + " without it");
}

void OverviewPage::showCauses()
{
    m_causes->table().awaitItems();
    const auto work = [snapshot = m_document.snapshot()](Job& job) {
        return snapshot->causes(Comparison::effect, job)
            .map([&](const CauseAnalysis* all) { return all->rank(countUpTo(snapshot->archive().size())); })
            .value_or(CauseRanking());
    };
    m_ranking.start(causeWork * m_document.archive().size(), work, [this](const CauseRanking& ranking) {
        m_axes.clear();
        std::vector<std::vector<Cell>> rows;
        for (const Cause* cause : ranking.significant(topCauses)) {
            m_axes.push_back(cause->axis);
            rows.push_back(
                {Cell{qs(titleOfAxis(cause->axis)), Cell::link, {}, qs(adviceOn(cause->axis))},
                 Cell{.text = qs(describeSaving(cause->saves, ranking.total)), .number = cause->saves}.withBar(
                     ranking.total)});
        }
        m_causes->table().setRows(std::move(rows));
    });
}

void OverviewPage::showBytesByKind()
{
    constexpr std::size_t mostBars = 6;
    const Sharing& sharing = m_document.snapshot()->sharing;
    std::vector<std::pair<QString, SharingTotals>> kinds;
    for (const ComponentKind kind : allComponentKinds) {
        if (sharing.totals(kind).unique > 0)
            kinds.emplace_back(qs(label(kind)), sharing.totals(kind));
    }
    std::ranges::sort(kinds, std::greater(), [](const auto& kind) { return kind.second.unsharedBytes; });
    for (; kinds.size() > mostBars; kinds.pop_back()) {
        kinds[mostBars - 1].first = tr("The rest");
        kinds[mostBars - 1].second.bytes += kinds.back().second.bytes;
        kinds[mostBars - 1].second.unsharedBytes += kinds.back().second.unsharedBytes;
    }

    const bool inMebibytes = sharing.totals().unsharedBytes > 10U << 20;
    const auto scaled = [&](std::uint64_t bytes) {
        return std::ceil(10.0 * static_cast<double>(bytes) / (inMebibytes ? 1 << 20 : 1 << 10)) / 10;
    };
    QStringList names;
    std::vector<BarChart::Series> series{{tr("Without sharing"), colors::neutral},
                                         {tr("With sharing"), colors::accent}};
    for (const auto& [name, totals] : kinds) { // Charts count from the bottom.
        names.prepend(name);
        series[0].values.prepend(scaled(totals.unsharedBytes));
        series[1].values.prepend(scaled(totals.bytes));
    }
    m_bytes->setBars(names, series, inMebibytes ? " MiB" : " KiB");
}

void OverviewPage::showReuse(QList<double> counts)
{
    QStringList names;
    for (const ReuseStep& step : reuseSteps())
        names.append(step.label);
    if (counts.front() == 0) {
        counts.removeFirst();
        names.removeFirst();
    }
    m_reuse->setBars(names, {{tr("Components"), colors::accent, counts}}, "");
}

void OverviewPage::showOccupancy(const std::map<std::uint32_t, int>& byWaves)
{
    QStringList names;
    BarChart::Series counts{tr("Shaders"), colors::warm};
    for (const auto& [waves, count] : byWaves) {
        names.append(QString::number(waves));
        counts.values.append(count);
    }
    m_occupancy->setBars(names, {counts}, "");
}

void OverviewPage::showTop(TableView& table, std::vector<ComponentIndex> top, Cell (*show)(std::uint64_t),
                           Sharing::Measure measure)
{
    const SnapshotPtr snapshot = m_document.snapshot();
    const std::uint64_t greatest = top.empty() ? 1 : std::invoke(measure, snapshot->sharing, top[0]);
    table.table().setItems(std::move(top), [=](ComponentIndex component, int column) {
        return column == 0 ? Cell::component(snapshot->archive(), component)
                           : show(std::invoke(measure, snapshot->sharing, component)).withBar(greatest);
    });
}

} // namespace psokiln::ui
