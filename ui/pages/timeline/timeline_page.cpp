#include "ui/pages/timeline/timeline_page.h"

#include "base/wording.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/frame_chart.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"

#include <QLabel>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QToolButton>

namespace psokiln::ui {
namespace {

constexpr auto frameRateKey = "timeline/framesPerSecond";

Cell timeCell(std::uint64_t microseconds)
{
    return {.text = qs(duration(microseconds)), .number = microseconds};
}

Cell explainedCell(const FrameBlame& hitch)
{
    const int percent = hitch.percentExplained();
    return {.text = hitch.suspects.empty() ? tr("No") : tr("%1 %").arg(percent),
            .toolTip = qs(hitch.verdict()),
            .number = hitch.suspects.empty() ? 0 : percent + 1,
            .bar = percent / 100.0};
}

} // namespace

TimelinePage::TimelinePage(Document& document, const Actions& actions)
    : Page(document),
      m_summary(named(tr("Frames summary"), headingLabel())),
      m_notes(named(tr("Recording notes"), plainLabel())),
      m_frameRate(named(tr("Target frame rate"), new QSpinBox)),
      m_chart(named(tr("Frame times"), new FrameChart)),
      m_hitchTable(named(tr("Hitches"), new TableView({tr("Hitch"), tr("Took"), tr("Explained")}, {8, 9, 0},
                                                      tr("No hitch to list.")))),
      m_verdict(named(tr("Frame verdict"), plainLabel())),
      m_suspects(named(tr("Pipelines in the frame"),
                       new TableView({tr("Pipeline"), tr("In this frame"), tr("Shipped archive")}, {0, 17, 0},
                                     tr("No pipeline was made or first bound."))))
{
    m_frameRate->setRange(1, highestFrameRate);
    m_frameRate->setPrefix(tr("Target: "));
    m_frameRate->setSuffix(tr(" fps"));
    m_frameRate->setKeyboardTracking(false);
    m_frameRate->setValue(QSettings().value(frameRateKey, usualFrameRate).toInt());
    auto* all = withName("showAllFrames", new QPushButton(tr("Zoom out")));
    auto* shipped = withName("chooseShipped", new QPushButton(tr("Shipped archive…")));
    shipped->setToolTip(
        asToolTip(tr("Choose the archive that the game shipped with, to see which of these pipelines it lacks.")));
    m_suspects->setSortingEnabled(false); // The slowest come first.
    m_suspects->wrapText();
    m_suspects->hideColumn(2);
    QSplitter* tables = splitter(Qt::Horizontal, {{m_hitchTable, 36}, {m_suspects, 64}});
    setLayout(column({m_summary,
                      m_notes,
                      row({m_frameRate, all, shipped, {}, buttonFor(actions.saveReport)}),
                      {splitter(Qt::Vertical, {{m_chart, 42}, {widgetWith(column({m_verdict, {tables, 1}})), 58}}), 1}},
                     spacing::page));

    connect(&document, &Document::timelineChanged, this, &TimelinePage::refresh);
    connect(m_frameRate, &QSpinBox::valueChanged, this, [this](int rate) {
        QSettings().setValue(frameRateKey, rate);
        m_shown.reset();
        showFrames();
    });
    connect(all, &QPushButton::clicked, m_chart, &FrameChart::showAll);
    connect(shipped, &QPushButton::clicked, this, &TimelinePage::chooseShipped);
    connect(m_chart, &FrameChart::frameChosen, this, &TimelinePage::chooseFrame);
    connect(m_hitchTable, &TableView::chosen, this, &TimelinePage::chooseFrame);
    connect(m_suspects, &TableView::chosen, this, [this](std::size_t row) {
        if (const PipelineIndex pipeline = m_blame.suspects[row].pipeline; pipeline != noPipeline)
            selection().selectPipeline(pipeline);
    });
}

Page::PageReport TimelinePage::report() const
{
    if (!m_shown)
        return {};
    const operations::HitchOptions options{m_frameRate->value(),
                                           m_shipped ? std::optional(m_shipped->project) : std::nullopt};
    const auto make = [own = project(), latest = m_shown, options](Job& job) -> Result<Report> {
        auto imported = std::make_shared<Archive>(own.imported());
        imported->timeline = latest;
        KILN_TRY(const Project upToDate, own.withImports(std::move(imported)));
        return operations::hitches(upToDate, options, job);
    };
    return {"hitches", make, m_shipped ? m_shipped->project.inputs() : FileVersions()};
}

void TimelinePage::chooseShipped()
{
    const auto path = askForFile(this, tr("The archive that the game shipped with"),
                                 m_document.paths().front().parent_path(), openFilter());
    if (!path)
        return;
    m_opening.run(this, std::bind_front(openSnapshot, *path), [this](const Result<SnapshotPtr>& shipped) {
        if (!m_document.check(shipped))
            return;
        m_shipped = *shipped;
        m_suspects->showColumn(2);
        showArchive();
        showFrames();
    });
}

void TimelinePage::showArchive()
{
    m_shown.reset();
    m_coverage.reset();
    if (!m_shipped)
        return;
    const auto compare = [shipped = m_shipped, own = m_document.snapshot()](Job& job) {
        return coverageOf(shipped->archive(), own->archive(), job);
    };
    m_calculation.start(causeWork * (m_shipped->archive().size() + m_document.archive().size()), compare,
                        [this](Result<Coverage> coverage) {
                            if (!m_document.check(coverage))
                                return;
                            m_coverage = std::move(*coverage);
                            m_shown.reset();
                            showFrames();
                        });
}

void TimelinePage::showFrames()
{
    const bool isAnew = !m_shown;
    if (std::exchange(m_shown, m_document.timeline()) == m_shown || !m_shown)
        return;
    const std::uint32_t target = frameTimeFor(m_frameRate->value());
    const std::vector<std::uint32_t> hitches = findHitches(*m_shown, target);
    m_summary->setText(qs(operations::describeFrames(*m_shown, hitches.size(), target)));
    std::vector<std::string> notes = m_shown->notes;
    if (m_coverage)
        notes.push_back(operations::describeCoverage(*m_coverage));
    m_notes->setText(qs(joined(notes, " ")));
    m_notes->setVisible(!notes.empty());
    m_chart->setFrames(m_shown, hitches, target);
    if (!isAnew && hitches == m_hitches)
        return;
    if (!m_isChosenByUser || m_chosen >= m_shown->frames.size())
        m_chosen = hitches.empty()
                       ? std::nullopt
                       : std::optional(std::ranges::max(hitches, {}, [this](auto it) { return m_shown->frames[it]; }));
    listHitches(hitches);
    showChosenFrame();
}

void TimelinePage::listHitches(std::vector<std::uint32_t> hitches)
{
    m_hitches = hitches;
    m_hitchTable->table().setItems(
        std::move(hitches), [blame = Blame(m_document.archive(), m_shown)](std::uint32_t frame, int column) {
            const FrameBlame hitch = blame.of(frame);
            return column == 0 ? Cell::count(frame) : column == 1 ? timeCell(hitch.duration) : explainedCell(hitch);
        });
}

void TimelinePage::chooseFrame(std::uint32_t frame)
{
    m_chosen = frame;
    m_isChosenByUser = true;
    m_chart->showFrame(frame);
    showChosenFrame();
    std::vector<PipelineIndex> pipelines = mapped(m_blame.suspects, &FrameBlame::Suspect::pipeline);
    std::erase(pipelines, noPipeline);
    if (!pipelines.empty())
        selection().select(std::move(pipelines));
}

void TimelinePage::showChosenFrame()
{
    m_blame = m_chosen ? Blame(m_document.archive(), m_shown).of(*m_chosen) : FrameBlame();
    m_chart->markFrame(m_chosen);
    m_suspects->setPlaceholder(m_chosen ? tr("No pipeline was made or first bound.") : tr("No frame is chosen."));
    m_verdict->setText(
        !m_chosen
            ? tr("Click a frame to see the pipelines that were made or first bound in it.")
            : (m_chosen == 0U ? tr("Frame %1, in which the program started, took %2. %3") : tr("Frame %1 took %2. %3"))
                  .arg(qs(grouped(*m_chosen)), qs(duration(m_blame.duration)), qs(m_blame.verdict())));
    if (m_chosen && std::ranges::binary_search(*m_hitches, *m_chosen))
        m_hitchTable->showItem(*m_chosen);
    else
        m_hitchTable->clearSelection();

    const auto nameOfShipped = [this](PipelineIndex it) { return m_shipped->names()[it]; };
    m_suspects->table().setRows(mapped(m_blame.suspects, [&](const FrameBlame::Suspect& it) {
        const bool isHeld = it.pipeline != noPipeline;
        const bool isMissing = isHeld && m_coverage && m_coverage->closest[it.pipeline].verdict != Verdict::covered;
        return std::vector{isHeld ? Cell::pipeline(*m_document.snapshot(), it.pipeline)
                                  : Cell{tr("Not in this archive"), Cell::dim},
                           Cell{qs(operations::describeEvents(it))},
                           Cell{isHeld && m_coverage
                                    ? qs(operations::describeShipping(m_coverage->closest[it.pipeline], nameOfShipped))
                                    : "",
                                isMissing ? Cell::changed : Cell::plain}};
    }));
}

} // namespace psokiln::ui
