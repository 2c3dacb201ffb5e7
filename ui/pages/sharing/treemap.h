#pragma once

#include "analysis/usage_tree.h"
#include "ui/document/document.h"
#include "ui/widgets/canvas.h"

namespace psokiln::ui {

/// Divides `bounds` into rectangles of about square shape, with areas in proportion to the sizes, which descend.
std::vector<QRectF> squarify(std::span<const double> sizes, QRectF bounds);

/// An archive's hierarchy as tiles. Those too small for a label are drawn as one, and a click zooms in on any group.
class Treemap : public Canvas {
public:
    explicit Treemap(Document& document);

    /// Without a tree, it says that one is coming.
    void setTree(SnapshotPtr snapshot, std::shared_ptr<const UsageTree> tree);

protected:
    void draw(QPainter& painter) override;

private:
    /// One node, or neighbours that are drawn as one.
    using Nodes = std::span<const UsageNode>;
    struct Step {
        QString label;
        Nodes nodes;
    };
    using Trail = std::vector<Step>;

    QString labelOf(Nodes nodes) const;
    QString weightText(std::uint64_t weight) const;
    QColor fillOf(Nodes nodes, std::size_t place) const;
    void drawTrail(QPainter& painter, int height);
    void drawNodes(QPainter& painter, const Trail& trail, const QRectF& bounds, std::optional<std::size_t> hue);
    void drawTile(QPainter& painter, const Trail& trail, Nodes nodes, const QRectF& tile, std::size_t hue);
    std::function<void()> zoomTo(Trail trail);

    Document& m_document;
    SnapshotPtr m_snapshot;
    std::shared_ptr<const UsageTree> m_tree;
    Trail m_trail; // From the root to what fills the widget.
};

} // namespace psokiln::ui
