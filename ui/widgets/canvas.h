#pragma once

#include <QWidget>

namespace psokiln::ui {

/// A widget that paints itself, and has areas that show a tooltip and can be clicked. Its picture can be copied.
class Canvas : public QWidget {
public:
    struct Area {
        QRectF rect;
        std::function<QString()> toolTip; ///< Plain text.
        std::function<void()> activate;
    };

    Canvas();

    /// The areas as they were last painted.
    const std::vector<Area>& areas() const { return m_areas; }

protected:
    virtual void draw(QPainter& painter) = 0;
    void forgetAreas() { m_areas.clear(); }
    void addArea(Area area) { m_areas.push_back(std::move(area)); }
    void addArea(const QRectF& rect, const QString& toolTip, std::function<void()> activate = {})
    {
        addArea({rect, [toolTip] { return toolTip; }, std::move(activate)});
    }

    void drawPlaceholder(QPainter& painter, const QString& text) const;

    /// A rounded box with text that is elided to fit, in a colour that reads on `fill`.
    void drawBox(QPainter& painter, const QRectF& box, const QColor& fill, const QString& text) const;
    void drawSelectionMark(QPainter& painter, const QRectF& box) const;
    static QColor textColorOn(const QColor& fill);

    struct LegendEntry {
        QColor color;
        QString label;
    };

    /// Along the bottom edge, which takes legendHeight().
    void drawLegend(QPainter& painter, const QString& title, const std::vector<LegendEntry>& entries) const;
    int legendHeight() const { return fontMetrics().height() + 6; }

    bool event(QEvent* event) override;

private:
    const Area* areaAt(const QPointF& point) const;

    std::vector<Area> m_areas;
};

} // namespace psokiln::ui
