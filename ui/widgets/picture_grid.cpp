#include "ui/widgets/picture_grid.h"

#include "ui/support/text.h"

#include <QMouseEvent>
#include <QPainter>

namespace psokiln::ui {
namespace {

constexpr int gap = 6;

} // namespace

PictureGrid::PictureGrid()
{
    setMinimumSize(120, 90);
    setFocusPolicy(Qt::TabFocus);
}

void PictureGrid::setPreview(const Preview& preview)
{
    setMessage({});
    for (const Picture& picture : preview.pictures)
        m_images.append(
            QImage(picture.pixels.front().data(), picture.width, picture.height, QImage::Format_RGBX8888).copy());
    std::ranges::transform(preview.captions, std::back_inserter(m_captions), qs);
}

void PictureGrid::setMessage(const QString& message)
{
    m_images.clear();
    m_captions.clear();
    m_message = message;
    update();
}

PictureGrid::Grid PictureGrid::gridFor(int count) const
{
    Grid best;
    for (int columns = 1; columns <= count; ++columns) {
        const int rows = (count + columns - 1) / columns;
        if (const int side = std::min((width() + gap) / columns - gap, height() / rows - fontMetrics().height());
            side >= best.side)
            best = {columns, side};
    }
    return best;
}

int PictureGrid::pictureSize(int count) const
{
    return std::clamp(qRound(gridFor(count).side * devicePixelRatioF()), 16, largestPreview);
}

void PictureGrid::draw(QPainter& painter)
{
    if (m_images.isEmpty()) {
        drawPlaceholder(painter, m_message);
        return;
    }
    const auto [columns, side] = gridFor(static_cast<int>(m_images.size()));
    const int pitch = (width() + gap) / columns;
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    for (int i = 0; i < m_images.size(); ++i) {
        const QRect cell(i % columns * pitch, i / columns * (side + fontMetrics().height()), pitch - gap,
                         side + fontMetrics().height());
        painter.drawImage(QRect(cell.center().x() - side / 2, cell.top(), side, side), m_images[i]);
        painter.drawText(cell, Qt::AlignHCenter | Qt::AlignBottom,
                         fontMetrics().elidedText(m_captions[i], Qt::ElideLeft, cell.width()));
        addArea(cell, m_captions[i] + '\n' + tr("Drag to orbit."));
    }
    if (hasFocus())
        drawSelectionMark(painter, rect());
}

void PictureGrid::mousePressEvent(QMouseEvent* event)
{
    m_dragged = event->position();
}

void PictureGrid::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() & Qt::LeftButton)
        Q_EMIT orbited((event->position() - std::exchange(m_dragged, event->position())) * 0.7);
}

void PictureGrid::keyPressEvent(QKeyEvent* event)
{
    const auto is = [event](Qt::Key key) { return event->key() == key ? 10 : 0; };
    if (const QPointF step(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up)); !step.isNull())
        Q_EMIT orbited(step);
    else
        Canvas::keyPressEvent(event);
}

void PictureGrid::resizeEvent(QResizeEvent* /*event*/)
{
    Q_EMIT resized();
}

} // namespace psokiln::ui
