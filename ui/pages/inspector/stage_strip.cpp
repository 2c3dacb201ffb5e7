#include "ui/pages/inspector/stage_strip.h"

#include "base/wording.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QPainter>

namespace psokiln::ui {

StageStrip::StageStrip(Document& document) : m_document(document)
{
    setFixedHeight(fontMetrics().height() + 12);
    connect(&document.selection(), &Selection::changed, this, qOverload<>(&QWidget::update));
}

void StageStrip::draw(QPainter& painter)
{
    const Pipeline* pipeline = m_document.currentPipeline();
    if (!pipeline)
        return;
    if (pipeline->kind == PipelineKind::rayTracing) {
        drawBox(painter, rect(), mixed(palette().color(QPalette::Window), colors::neutral, 0.25),
                tr("Ray tracing or work graph"));
        return;
    }
    std::vector stages{Stage::vs, Stage::hs, Stage::ds, Stage::gs, Stage::ps};
    if (pipeline->kind == PipelineKind::compute || pipeline->hasStage(Stage::ms))
        stages = pipeline->kind == PipelineKind::compute ? std::vector{Stage::cs}
                                                         : std::vector{Stage::as, Stage::ms, Stage::ps};

    constexpr double gap = 14;
    QRectF box(0, 0, (width() + gap) / static_cast<double>(stages.size()) - gap, height());
    for (const Stage stage : stages) {
        const Archive& archive = m_document.archive();
        const ComponentIndex shader = pipeline->components[pso::instructionsSlot(stage)];
        if (shader == noComponent) {
            drawBox(painter, box, mixed(palette().color(QPalette::Window), colors::neutral, 0.25), {});
            painter.setPen(dimText(palette()));
            painter.drawText(box, Qt::AlignCenter, qs(name(stage)));
            addArea(box, tr("%1: not used").arg(qs(label(stage))));
        } else {
            const bool isSound = isUsable(archive.components[shader].status);
            drawBox(painter, box,
                    isSound ? mixed(palette().color(QPalette::Window), palette().color(QPalette::Text), 0.65)
                            : colors::bad,
                    qs(name(stage)).toUpper() + (isSound ? "" : " ✕"));
            addArea(box,
                    qs(archive.describe(*pipeline, pso::instructionsSlot(stage)) + ", " +
                       byteSize(archive.components[shader].size)),
                    [this, shader] { m_document.selection().selectComponent(shader); });
        }
        painter.setPen(dimText(palette()));
        painter.drawText(QRectF(box.right(), 0, gap, height()), Qt::AlignCenter, "›");
        box.translate(box.width() + gap, 0);
    }
}

} // namespace psokiln::ui
