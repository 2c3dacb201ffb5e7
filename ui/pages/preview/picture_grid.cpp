#include "ui/pages/preview/picture_grid.h"

#include "ui/document/previewer.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace psokiln::ui {
namespace {

constexpr int gap = spacing::usual;
constexpr double zoomStep = 1.2;

} // namespace

PictureGrid::PictureGrid()
{
    setMinimumSize(120, 90);
    setFocusPolicy(Qt::StrongFocus);
}

void PictureGrid::setPreview(const Preview& preview)
{
    setMessage({});
    for (const Picture& picture : preview.pictures)
        m_images.append(imageOf(picture));
    m_captions = qsList(preview.captions);
    m_isComparison = preview.isComparison;
    const bool isMixed = std::ranges::count(preview.drawn, preview.drawn[0]) < std::ssize(preview.drawn);
    for (qsizetype i = 0; i < std::ssize(preview.drawn) && isMixed; ++i) {
        if (const Drawn drawn = preview.drawn[static_cast<std::size_t>(i)]; drawn != Drawn::ownShaders)
            m_captions[i] += drawn == Drawn::scene ? tr(" (stand-in scene)") : tr(" (pixel shader only)");
    }
}

void PictureGrid::setMessage(const QString& message)
{
    m_images.clear();
    m_captions.clear();
    m_message = message;
    update();
}

void PictureGrid::setPairing(Pairing pairing)
{
    m_pairing = pairing;
    update();
}

PictureGrid::Grid PictureGrid::gridFor(int count) const
{
    const auto shorterSide = [](const QSize& size) { return std::min(size.width(), size.height()); };
    Grid best;
    for (int columns = 1; columns <= count; ++columns) {
        const int rows = (count + columns - 1) / columns;
        const QSize picture((width() + gap) / columns - gap, height() / rows - fontMetrics().height());
        if (shorterSide(picture) >= shorterSide(best.picture))
            best = {columns, picture};
    }
    return best;
}

QSize PictureGrid::pictureSize(std::span<const Subject> subjects) const
{
    const int cells = isComparison(subjects) ? cellsForPair() : static_cast<int>(subjects.size());
    const QSize size = (gridFor(cells).picture * devicePixelRatioF()).expandedTo({16, 16});
    return size.scaled(size.boundedTo({largestPreview, largestPreview}), Qt::KeepAspectRatio);
}

void PictureGrid::draw(QPainter& painter)
{
    if (m_images.isEmpty()) {
        drawPlaceholder(painter, m_message);
        return;
    }
    const int cells = m_isComparison ? cellsForPair() : static_cast<int>(m_images.size());
    const auto [columns, size] = gridFor(cells);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.setFont(fontOf(TextStyle::caption));
    for (int i = 0; i < cells; ++i) {
        const QRect picture(
            {i % columns * (size.width() + gap), i / columns * (size.height() + fontMetrics().height())}, size);
        const QRect cell = picture.adjusted(0, 0, 0, fontMetrics().height());
        const int shown = m_isComparison && m_pairing == Pairing::difference ? 2 : i;
        const QString caption = m_isComparison && shown == 1
                                    ? QString("%1 (%2)").arg(m_captions[1], m_captions[2].toLower())
                                    : m_captions[shown];
        painter.drawImage(picture, m_images[shown]);
        if (m_isComparison && m_pairing == Pairing::wipe)
            drawWipe(painter, picture);
        else
            painter.drawText(cell.adjusted(0, 0, 0, -1), Qt::AlignHCenter | Qt::AlignBottom | Qt::TextDontClip,
                             painter.fontMetrics().elidedText(caption, Qt::ElideLeft, cell.width()));
        addArea(cell, caption + '\n' + tr("Drag to orbit, scroll to zoom, and right-click to copy or save."));
    }
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange))
        drawSelectionMark(painter, rect());
}

void PictureGrid::drawWipe(QPainter& painter, const QRect& picture)
{
    const QRect cell = picture.adjusted(0, 0, 0, fontMetrics().height());
    for (const auto& [side, caption] :
         {std::pair(Qt::AlignLeft, m_captions[0]), std::pair(Qt::AlignRight, m_captions[1])})
        painter.drawText(cell, side | Qt::AlignBottom,
                         painter.fontMetrics().elidedText(caption, Qt::ElideLeft, cell.width() / 2 - gap));
    const int edge = qRound(m_wipe * picture.width());
    painter.save();
    painter.setClipRect(picture.adjusted(edge, 0, 0, 0));
    painter.drawImage(picture, m_images[1]);
    painter.setClipRect(picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 2));
    painter.setBrush(Qt::darkGray);
    painter.drawLine(edge, picture.top(), edge, picture.bottom());
    painter.drawEllipse(QPoint(edge, picture.center().y()), 7, 7);
    painter.restore();
}

bool PictureGrid::isOnWipe(const QPointF& point) const
{
    return m_isComparison && m_pairing == Pairing::wipe && std::abs(point.x() - m_wipe * width()) < 2 * gap;
}

void PictureGrid::mousePressEvent(QMouseEvent* event)
{
    m_dragged = event->position();
    m_isWiping = isOnWipe(m_dragged);
}

void PictureGrid::mouseMoveEvent(QMouseEvent* event)
{
    const bool isDragging = event->buttons() & Qt::LeftButton;
    if (isDragging ? m_isWiping : isOnWipe(event->position()))
        setCursor(Qt::SplitHCursor);
    if (isDragging && m_isWiping) {
        m_wipe = std::clamp(event->position().x() / width(), 0.0, 1.0);
        update();
    } else if (isDragging) {
        const QPointF step = event->position() - m_dragged;
        m_dragged = event->position();
        Q_EMIT orbited(step * 0.7);
    }
}

void PictureGrid::wheelEvent(QWheelEvent* event)
{
    Q_EMIT zoomed(std::pow(zoomStep, event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}));
}

void PictureGrid::keyPressEvent(QKeyEvent* event)
{
    const auto is = [event](Qt::Key key) { return event->key() == key ? 10 : 0; };
    if (const QPointF step(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up)); !step.isNull())
        Q_EMIT orbited(step);
    else if (is(Qt::Key_Plus) || is(Qt::Key_Equal) || is(Qt::Key_Minus))
        Q_EMIT zoomed(is(Qt::Key_Minus) ? 1 / zoomStep : zoomStep);
    else
        Canvas::keyPressEvent(event);
}

} // namespace psokiln::ui
