#pragma once

#include "device/preview.h"
#include "ui/widgets/canvas.h"

namespace psokiln::ui {

/// A preview's pictures with their captions, filling the room. Dragging or the arrow keys orbit, and the wheel or the
/// plus and minus keys zoom.
class PictureGrid : public Canvas {
    Q_OBJECT

public:
    /// How a base and its variant are shown.
    enum class Pairing : std::uint8_t { sideBySide, wipe, difference };

    PictureGrid();

    void setPreview(const Preview& preview);
    void setMessage(const QString& message);
    void setPairing(Pairing pairing);

    /// For a comparison: the base, the variant and their difference, whichever are shown.
    const QList<QImage>& images() const { return m_images; }
    const QString& message() const { return m_message; }

    /// The size is in device pixels.
    QSize pictureSize(std::span<const Subject> subjects) const;

Q_SIGNALS:
    void orbited(const QPointF& degrees);
    void zoomed(double factor);
    void resized();

protected:
    void draw(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { Q_EMIT resized(); }

private:
    struct Grid {
        int columns = 1;
        QSize picture{0, 0};
    };

    Grid gridFor(int count) const;
    int cellsForPair() const { return m_pairing == Pairing::sideBySide ? 2 : 1; }
    bool isOnWipe(const QPointF& point) const;
    void drawWipe(QPainter& painter, const QRect& picture);

    QList<QImage> m_images;
    QStringList m_captions;
    QString m_message;
    bool m_isComparison = false;
    Pairing m_pairing = Pairing::sideBySide;
    double m_wipe = 0.5; // The share of the width that shows the base.
    bool m_isWiping = false;
    QPointF m_dragged;
};

} // namespace psokiln::ui
