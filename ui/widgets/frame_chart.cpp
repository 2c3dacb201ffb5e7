#include "ui/widgets/frame_chart.h"

#include "analysis/hitches.h"
#include "base/wording.h"
#include "query/annotation_text.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QApplication>
#include <QAreaSeries>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QValueAxis>

#include <cmath>

namespace psokiln::ui {
namespace {

constexpr std::uint32_t fewestFrames = 8;

/// The least of 1, 2, 5, 10, 20 and so on that divides the length into no more than this many parts.
double roundStep(double length, int parts)
{
    const double power = std::pow(10, std::floor(std::log10(std::max(length / parts, 1.0))));
    const double needed = length / parts / power;
    return power * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

} // namespace

FrameChart::FrameChart()
    : m_view(new QChartView),
      m_frames(new QValueAxis),
      m_times(new QValueAxis),
      m_targetLine(new QLineSeries),
      m_chosenLine(new QLineSeries),
      m_hitchMarks(new QScatterSeries),
      m_cutMarks(new QScatterSeries)
{
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(200, 130);
    setLayout(column({m_view}));
    m_view->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_view->setFocusPolicy(Qt::NoFocus);
    m_view->setFrameShape(QFrame::StyledPanel);
    QChart* chart = m_view->chart();
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->setMargins({2, 0, 8, 2});
    chart->setBackgroundRoundness(0);
    chart->legend()->setContentsMargins(0, 0, 0, 0);
    chart->legend()->layout()->setContentsMargins(0, 0, 0, 0);
    chart->legend()->setMarkerShape(QLegend::MarkerShapeFromSeries);
    chart->addAxis(m_frames, Qt::AlignBottom);
    chart->addAxis(m_times, Qt::AlignLeft);
    m_frames->setLabelFormat("%d");
    m_frames->setGridLineVisible(false);
    m_times->setLabelFormat("%d ms");
    for (QValueAxis* axis : {m_frames, m_times}) {
        axis->setTickType(QValueAxis::TicksDynamic);
        axis->setTruncateLabels(false);
    }

    const auto add = [&](QAbstractSeries* series, const QString& name) {
        series->setName(name);
        chart->addSeries(series);
        series->attachAxis(m_frames);
        series->attachAxis(m_times);
        chart->legend()->markers(series).front()->setVisible(!name.isEmpty());
    };
    const std::pair<QString, QColor> kinds[] = {
        {tr("On target"), colors::good}, {tr("Slow"), colors::warning}, {{}, colors::bad}};
    for (std::size_t i = 0; const auto& [name, color] : kinds) {
        auto* area = new QAreaSeries(m_bars[i++] = new QLineSeries(this));
        add(area, name);
        area->setPen(Qt::NoPen);
        area->setBrush(color);
        chart->legend()->markers(area).front()->setShape(QLegend::MarkerShapeRectangle);
        chart->legend()->markers(area).front()->setBrush(color);
    }
    add(m_hitchMarks, tr("Hitch"));
    add(m_cutMarks, tr("Off the scale"));
    add(m_targetLine, tr("Target"));
    add(m_chosenLine, tr("Chosen frame"));
    m_hitchMarks->setMarkerShape(QScatterSeries::MarkerShapeRotatedRectangle);
    m_hitchMarks->setMarkerSize(9);
    m_hitchMarks->setColor(colors::bad);
    m_hitchMarks->setBorderColor(colors::bad);
    m_cutMarks->setMarkerShape(QScatterSeries::MarkerShapeTriangle);
    m_cutMarks->setMarkerSize(12);
    m_chosenLine->setPen(QPen(colors::selected, 2));
}

void FrameChart::setFrames(std::shared_ptr<const Timeline> timeline, std::vector<std::uint32_t> hitches,
                           std::uint32_t target)
{
    const bool follows = range().second >= frameCount();
    m_timeline = std::move(timeline);
    m_hitches = std::move(hitches);
    m_target = target;
    if (m_zoomedTo >= frameCount())
        m_zoomedTo.reset();
    moveTo(follows ? frameCount() : m_first);
}

void FrameChart::markFrame(std::optional<std::uint32_t> frame)
{
    m_chosen = frame;
    redraw();
}

void FrameChart::showFrame(std::uint32_t frame)
{
    moveTo(frame >= m_first && frame < range().second ? m_first : frame - shownCount() / 2.0);
}

void FrameChart::showAll()
{
    m_zoomedTo.reset();
    moveTo(0);
}

QPoint FrameChart::pointOf(std::uint32_t frame) const
{
    return m_view->mapTo(this,
                         m_view->mapFromScene(m_view->chart()->mapToPosition({double(frame), m_times->max() / 2})));
}

std::uint32_t FrameChart::framesPerBar() const
{
    constexpr int pixelsPerBar = 3;
    return shownCount() / static_cast<std::uint32_t>(std::max(width() / pixelsPerBar, 1)) + 1;
}

std::uint32_t FrameChart::worstIn(std::uint32_t first, std::uint32_t end) const
{
    const auto timeOf = [this](std::uint32_t frame) { return m_timeline->frames[frame]; };
    const std::span hitches(std::ranges::lower_bound(m_hitches, first), std::ranges::lower_bound(m_hitches, end));
    return hitches.empty() ? std::ranges::max(std::views::iota(first, end), {}, timeOf)
                           : std::ranges::max(hitches, {}, timeOf);
}

double FrameChart::frameAt(double x) const
{
    return m_view->chart()->mapToValue({x - m_view->frameWidth(), 0}).x();
}

std::uint32_t FrameChart::frameNear(double x) const
{
    const double reach = framesPerBar() > 1 ? 4 : 0;
    const auto frameOf = [this](double at) {
        return static_cast<std::uint32_t>(std::clamp<double>(std::round(frameAt(at)), m_first, range().second - 1));
    };
    return worstIn(frameOf(x - reach), frameOf(x + reach) + 1);
}

void FrameChart::zoom(double factor, double aroundFrame)
{
    const double before = shownCount();
    const double after = std::max<double>(std::round(before * factor), fewestFrames);
    m_zoomedTo = after < frameCount() ? std::optional(static_cast<std::uint32_t>(after)) : std::nullopt;
    moveTo(aroundFrame - (aroundFrame - m_first) * after / std::max(before, 1.0));
}

void FrameChart::moveTo(double first)
{
    m_first = static_cast<std::uint32_t>(std::clamp<double>(std::round(first), 0, frameCount() - shownCount()));
    redraw();
}

void FrameChart::redraw()
{
    const std::uint32_t end = range().second;
    const std::uint32_t perBar = framesPerBar();
    std::vector<std::uint32_t> worst;
    for (std::uint32_t first = m_first - m_first % perBar; first < end; first += perBar) // So panning moves whole bars.
        worst.push_back(worstIn(first, std::min(first + perBar, frameCount())));
    const auto timeOf = [this](std::uint32_t frame) { return milliseconds(m_timeline->frames[frame]); };

    // One long stall must not flatten all the rest, so it is cut off at the top.
    const double target = milliseconds(m_target);
    std::vector<double> times = mapped(worst, timeOf);
    times.push_back(target);
    std::ranges::sort(times);
    const double top = 1.1 * std::clamp(times.back(), 2 * target, 6 * std::max(target, times[times.size() / 2]));

    std::array<QList<QPointF>, 3> outlines;
    QList<QPointF> marks;
    QList<QPointF> cuts;
    for (const std::uint32_t frame : worst) {
        const double left = frame - frame % perBar - 0.5;
        const double right = left + (shownCount() < 100 ? 0.9 : perBar);
        const double height = std::min(timeOf(frame), 0.95 * top);
        outlines[isHitch(frame) ? 2 : !keepsTo(m_target, m_timeline->frames[frame])].append(
            {{left, 0}, {left, height}, {right, height}, {right, 0}});
        if (const bool isCut = height < timeOf(frame); isCut || isHitch(frame))
            (isCut ? cuts : marks).append({(left + right) / 2, height});
    }
    const double first = m_first - 0.5;
    const double last = std::max(end, 1U) - 0.5;
    m_frames->setTickInterval(1e9); // Qt lays out every tick of the new range at the old interval.
    m_times->setTickInterval(1e9);
    m_frames->setRange(first, last);
    m_times->setRange(0, top);
    m_frames->setTickInterval(roundStep(shownCount(), 6));
    m_times->setTickInterval(roundStep(top, 4));
    for (std::size_t i = 0; i < m_bars.size(); ++i)
        m_bars[i]->replace(outlines[i]);
    m_hitchMarks->replace(marks);
    m_cutMarks->replace(cuts);
    m_targetLine->replace({{first, target}, {last, target}});
    m_chosenLine->replace(m_chosen ? QList<QPointF>{{double(*m_chosen), 0}, {double(*m_chosen), top}}
                                   : QList<QPointF>());

    const QColor text = palette().color(QPalette::Text);
    m_view->chart()->setBackgroundBrush(palette().base());
    m_view->chart()->legend()->setLabelColor(text);
    m_frames->setLabelsColor(text);
    m_times->setLabelsColor(text);
    m_times->setGridLineColor(tinted(palette(), colors::neutral));
    m_cutMarks->setColor(text);
    m_cutMarks->setBorderColor(text);
    m_targetLine->setPen(QPen(text, 1, Qt::DashLine));
}

bool FrameChart::event(QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange)
        redraw();
    if (event->type() != QEvent::ToolTip || frameCount() == 0)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::uint32_t frame = frameNear(help->x());
    QToolTip::showText(help->globalPos(),
                       tr("Frame %1: %2\nClick to see its pipelines, scroll to zoom, and drag to move.")
                           .arg(qs(grouped(frame)), qs(duration(m_timeline->frames[frame]))),
                       this);
    return true;
}

void FrameChart::wheelEvent(QWheelEvent* event)
{
    zoom(std::pow(1.5, -event->angleDelta().y() / double(QWheelEvent::DefaultDeltasPerStep)),
         frameAt(event->position().x()));
}

void FrameChart::mousePressEvent(QMouseEvent* event)
{
    m_pressedX = event->position().x();
    m_firstWhenPressed = m_first;
}

void FrameChart::mouseMoveEvent(QMouseEvent* event)
{
    moveTo(m_firstWhenPressed + frameAt(m_pressedX) - frameAt(event->position().x()));
}

void FrameChart::mouseReleaseEvent(QMouseEvent* event)
{
    if (frameCount() > 0 && std::abs(event->position().x() - m_pressedX) < QApplication::startDragDistance())
        Q_EMIT frameChosen(frameNear(event->position().x()));
}

void FrameChart::keyPressEvent(QKeyEvent* event)
{
    const std::uint32_t frame = m_chosen.value_or(m_first + shownCount() / 2);
    switch (frameCount() > 0 ? event->key() : Qt::Key_unknown) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoom(0.5, frame); break;
    case Qt::Key_Minus: zoom(2, frame); break;
    case Qt::Key_Home: showAll(); break;
    case Qt::Key_Left: Q_EMIT frameChosen(std::max(frame, 1U) - 1); break;
    case Qt::Key_Right: Q_EMIT frameChosen(std::min(frame + 1, frameCount() - 1)); break;
    default: QWidget::keyPressEvent(event);
    }
}

} // namespace psokiln::ui
