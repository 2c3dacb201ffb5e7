#pragma once

#include "model/timeline.h"

#include <QWidget>

#include <optional>

class QChartView;
class QLineSeries;
class QScatterSeries;
class QValueAxis;

namespace psokiln::ui {

/// A bar for each frame, coloured against a target. Zoomed out, a bar is the worst of several frames.
///
/// The wheel, + and - zoom, dragging pans, and Home shows all. A click or an arrow key chooses a frame.
class FrameChart : public QWidget {
    Q_OBJECT

public:
    FrameChart();

    /// A view that reached the last frame follows the new ones. `target` is in microseconds.
    void setFrames(std::shared_ptr<const Timeline> timeline, std::vector<std::uint32_t> hitches, std::uint32_t target);
    void markFrame(std::optional<std::uint32_t> frame);
    /// Brings it into view.
    void showFrame(std::uint32_t frame);
    void showAll();

    /// The first frame in view, and the one past the last.
    std::pair<std::uint32_t, std::uint32_t> range() const { return {m_first, m_first + shownCount()}; }
    /// Where a frame is drawn.
    QPoint pointOf(std::uint32_t frame) const;

Q_SIGNALS:
    void frameChosen(std::uint32_t frame);

protected:
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::uint32_t frameCount() const { return m_timeline ? static_cast<std::uint32_t>(m_timeline->frames.size()) : 0; }
    std::uint32_t shownCount() const { return m_zoomedTo.value_or(frameCount()); }
    std::uint32_t framesPerBar() const;
    bool isHitch(std::uint32_t frame) const { return std::ranges::binary_search(m_hitches, frame); }
    /// A hitch if there is one, and otherwise the slowest.
    std::uint32_t worstIn(std::uint32_t first, std::uint32_t end) const;
    double frameAt(double x) const;
    /// The worst frame within a few pixels.
    std::uint32_t frameNear(double x) const;
    void zoom(double factor, double aroundFrame);
    void moveTo(double first);
    void redraw();

    QChartView* m_view;
    QValueAxis* m_frames;
    QValueAxis* m_times;
    std::array<QLineSeries*, 3> m_bars{}; // The outlines of those on target, the slow ones and the hitches.
    QLineSeries* m_targetLine;
    QLineSeries* m_chosenLine;
    QScatterSeries* m_hitchMarks;
    QScatterSeries* m_cutMarks;

    std::shared_ptr<const Timeline> m_timeline;
    std::vector<std::uint32_t> m_hitches;
    std::uint32_t m_target = 1;
    std::uint32_t m_first = 0;
    std::optional<std::uint32_t> m_zoomedTo; // How many frames are in view, unless all are.
    std::optional<std::uint32_t> m_chosen;
    double m_pressedX = 0;
    std::uint32_t m_firstWhenPressed = 0;
};

} // namespace psokiln::ui
