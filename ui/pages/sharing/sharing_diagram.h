#pragma once

#include "ui/document/document.h"
#include "ui/widgets/canvas.h"

namespace psokiln::ui {

/// The selected pipelines, their components, and the other pipelines that share the most with them.
class SharingDiagram : public Canvas {
public:
    explicit SharingDiagram(Document& document);

    void refresh();

protected:
    void draw(QPainter& painter) override;

private:
    std::vector<QRectF> layOut(QPainter& painter, int column, std::size_t count, const QString& heading) const;
    QString captionOf(PipelineIndex index) const;
    void drawPipelines(QPainter& painter, int column, std::span<const PipelineIndex> pipelines, const QString& heading,
                       std::span<const QRectF> componentBoxes);

    Document& m_document;
    SnapshotPtr m_snapshot;
    std::vector<PipelineIndex> m_selected;
    std::vector<ComponentIndex> m_components;
    std::vector<PipelineIndex> m_neighbours;
    std::size_t m_componentCount = 0;
};

} // namespace psokiln::ui
