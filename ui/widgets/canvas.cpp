#include "ui/widgets/canvas.h"

#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/export_file.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace psokiln::ui {

Canvas::Canvas()
{
    setMouseTracking(true);
    offerPicture(*this, [this] { return grab().toImage(); });
}

const Canvas::Area* Canvas::areaAt(const QPointF& point) const
{
    const auto found =
        std::find_if(m_areas.rbegin(), m_areas.rend(), [&](const Area& area) { return area.rect.contains(point); });
    return found == m_areas.rend() ? nullptr : &*found;
}

bool Canvas::event(QEvent* event)
{
    if (event->type() == QEvent::Paint) {
        m_areas.clear();
        QPainter painter(this);
        draw(painter);
        return true;
    }
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const Area* area = areaAt(help->pos());
        QToolTip::showText(help->globalPos(), area ? asToolTip(area->toolTip()) : QString(), this);
        return true;
    }
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::MouseButtonPress) {
        const Area* area = areaAt(static_cast<QMouseEvent*>(event)->position());
        const std::function<void()> activate = area ? area->activate : nullptr;
        setCursor(activate ? Qt::PointingHandCursor : Qt::ArrowCursor);
        if (activate && event->type() == QEvent::MouseButtonPress &&
            static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton)
            activate();
    }
    return QWidget::event(event);
}

void Canvas::drawPlaceholder(QPainter& painter, const QString& text) const
{
    painter.setPen(dimText(palette()));
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, text);
}

QColor Canvas::textColorOn(const QColor& fill)
{
    return qGray(fill.rgb()) > 140 ? QColor(0x1d, 0x21, 0x26) : QColor(Qt::white);
}

void Canvas::drawBox(QPainter& painter, const QRectF& box, const QColor& fill, const QString& text) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(textColorOn(fill));
    painter.drawText(box, Qt::AlignCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, static_cast<int>(box.width()) - 6));
}

void Canvas::drawSelectionMark(QPainter& painter, const QRectF& box) const
{
    painter.setPen(QPen(palette().color(QPalette::Link), 2.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box.adjusted(1, 1, -1, -1));
}

void Canvas::drawLegend(QPainter& painter, const QString& title, const std::vector<LegendEntry>& entries) const
{
    constexpr int swatch = 10;
    QRectF rest(0, height() - legendHeight(), width(), legendHeight());
    painter.setPen(palette().color(QPalette::WindowText));
    const auto write = [&](const QString& text) {
        painter.drawText(rest, Qt::AlignVCenter, text);
        rest.setLeft(rest.left() + (text.isEmpty() ? 0 : painter.fontMetrics().horizontalAdvance(text) + 9));
    };
    write(title);
    for (const LegendEntry& entry : entries) {
        painter.fillRect(QRectF(rest.left(), rest.center().y() - swatch / 2.0, swatch, swatch), entry.color);
        rest.setLeft(rest.left() + swatch + 3);
        write(entry.label);
    }
}

} // namespace psokiln::ui
