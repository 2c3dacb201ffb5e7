#pragma once

#include "ui/document/document.h"
#include "ui/widgets/canvas.h"

namespace psokiln::ui {

/// Divides `bounds` into rectangles of about square shape, with areas in proportion to the sizes, which descend.
std::vector<QRectF> squarify(std::span<const double> sizes, QRectF bounds);

/// Components as tiles: area is bytes, colour is reuse.
class Treemap : public Canvas {
public:
    explicit Treemap(Document& document);

    void refresh();

protected:
    void draw(QPainter& painter) override;

private:
    void drawTile(QPainter& painter, const QRectF& tile, ComponentIndex component);

    Document& m_document;
    SnapshotPtr m_snapshot;
    std::vector<ComponentIndex> m_largest;
    std::vector<double> m_sizes; // Of those, and then of all the others together if there are any.
};

} // namespace psokiln::ui
