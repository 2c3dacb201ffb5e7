#include "ui/pages/sharing/sharing_diagram.h"

#include "base/wording.h"
#include "query/distinctions.h"
#include "query/labels.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QPainter>
#include <QPainterPath>

namespace psokiln::ui {
namespace {

constexpr std::size_t mostPipelines = 6;
constexpr std::size_t mostComponents = 12;

} // namespace

SharingDiagram::SharingDiagram(Document& document) : m_document(document)
{
    setMinimumSize(300, static_cast<int>(mostComponents + 1) * (fontMetrics().height() + 2));
}

void SharingDiagram::refresh()
{
    m_snapshot = m_document.snapshot();
    const Archive& archive = m_snapshot->archive();
    const auto& selected = m_document.selection().pipelines();
    m_selected.assign(selected.begin(),
                      selected.begin() + static_cast<std::ptrdiff_t>(std::min(selected.size(), mostPipelines)));
    m_components.clear();
    for (const PipelineIndex pipeline : m_selected)
        std::ranges::copy_if(archive[pipeline].usedComponents(), std::back_inserter(m_components),
                             [&](ComponentIndex each) { return !std::ranges::count(m_components, each); });
    std::ranges::stable_sort(m_components, std::greater(),
                             [&](ComponentIndex each) { return archive.components[each].size; });
    m_componentCount = m_components.size();
    m_components.resize(std::min(m_componentCount, mostComponents));
    m_neighbours = closestBySharedBytes(archive, m_snapshot->sharing, m_selected, mostPipelines);
    update();
}

std::vector<QRectF> SharingDiagram::layOut(QPainter& painter, int column, std::size_t count,
                                           const QString& heading) const
{
    constexpr double lefts[] = {0, 0.34, 0.71};
    constexpr double widths[] = {0.29, 0.32, 0.29};
    const double top = fontMetrics().height() + 4;
    const QRectF lane(width() * lefts[column], top, width() * widths[column], height() - top);
    painter.setPen(dimText(palette()));
    painter.drawText(QRectF(lane.left(), 0, lane.width(), top), Qt::AlignHCenter | Qt::TextDontClip, heading);

    const double pitch = lane.height() / static_cast<double>(std::max<std::size_t>(count, 1));
    const double boxHeight = std::min(pitch - 2, fontMetrics().height() + 8.0);
    std::vector<QRectF> boxes(count);
    for (std::size_t i = 0; i < count; ++i)
        boxes[i] = {lane.left(), top + pitch * (static_cast<double>(i) + 0.5) - boxHeight / 2, lane.width(), boxHeight};
    return boxes;
}

/// Beside the selected pipeline, one of the same shader or material goes by what sets it apart.
QString SharingDiagram::captionOf(PipelineIndex index) const
{
    const Archive& archive = m_snapshot->archive();
    const std::string name = displayName(archive, archive[index]);
    if (!isNamedByHash(archive[index]))
        return qs(name);
    if (index != m_selected.front() && name == displayName(archive, archive[m_selected.front()]))
        return qs(Distinctions(archive, std::span(m_selected).first(1)).nameOf(archive[index]));
    return qs(name).section('/', -1);
}

void SharingDiagram::drawPipelines(QPainter& painter, int column, std::span<const PipelineIndex> pipelines,
                                   const QString& heading, std::span<const QRectF> componentBoxes)
{
    const std::vector<QRectF> boxes = layOut(painter, column, pipelines.size(), heading);
    for (std::size_t i = 0; i < pipelines.size(); ++i) {
        const Pipeline& pipeline = m_snapshot->archive()[pipelines[i]];
        const auto used = pipeline.usedComponents();
        for (std::size_t c = 0; c < m_components.size(); ++c) {
            if (!std::ranges::count(used, m_components[c]))
                continue;
            const QPointF from(column == 0 ? boxes[i].right() : boxes[i].left(), boxes[i].center().y());
            const QPointF to(column == 0 ? componentBoxes[c].left() : componentBoxes[c].right(),
                             componentBoxes[c].center().y());
            const double middle = (from.x() + to.x()) / 2;
            QPainterPath curve(from);
            curve.cubicTo({middle, from.y()}, {middle, to.y()}, to);
            const bool isChosen = m_components[c] == m_document.selection().component();
            const bool isShader = m_snapshot->archive().components[m_components[c]].kind == ComponentKind::shader;
            painter.strokePath(curve,
                               QPen(isChosen ? colors::warm
                                             : mixed(palette().color(QPalette::Window),
                                                     isShader ? colors::accent : colors::neutral, isShader ? 1 : 0.5),
                                    isChosen || isShader ? 1.8 : 1));
        }
        drawBox(painter, boxes[i],
                column == 0 ? palette().color(QPalette::Highlight)
                            : mixed(palette().color(QPalette::Window), colors::neutral, 0.35),
                captionOf(pipelines[i]));
        addArea(boxes[i], captionOf(pipelines[i]) + '\n' + qs(pipeline.name),
                [this, index = pipelines[i]] { m_document.selection().selectPipeline(index); });
    }
}

void SharingDiagram::draw(QPainter& painter)
{
    if (m_components.empty()) {
        drawPlaceholder(painter, m_selected.empty() ? tr("Select pipelines to see what they share.")
                                                    : tr("Damage hides what this pipeline is made of."));
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const QString heading = m_componentCount > m_components.size()
                                ? tr("Largest %1 of %2 components").arg(m_components.size()).arg(m_componentCount)
                                : tr("Components");
    const std::vector<QRectF> boxes = layOut(painter, 1, m_components.size(), heading);
    drawPipelines(painter, 0, m_selected,
                  m_document.selection().pipelines().size() > mostPipelines ? tr("First selected") : tr("Selected"),
                  boxes);
    drawPipelines(painter, 2, m_neighbours, m_neighbours.empty() ? tr("Shared with nothing") : tr("Share the most"),
                  boxes);
    for (std::size_t i = 0; i < m_components.size(); ++i) {
        const ComponentIndex index = m_components[i];
        const Component& component = m_snapshot->archive().components[index];
        const std::size_t users = m_snapshot->sharing.userCount(index);
        const QString description = qs(m_snapshot->archive().describe(index));
        const QString name = component.kind == ComponentKind::shader ? qs(componentName(m_snapshot->archive(), index))
                                                                     : qs(label(component.kind));
        drawBox(painter, boxes[i], isUsable(component.status) ? reuseSteps()[reuseStepOf(users)].color : colors::bad,
                name + qs(" × " + grouped(users)));
        addArea(boxes[i], description + '\n' + qs(byteSize(component.size) + ", used by " + counted(users, "pipeline")),
                [this, index] { m_document.selection().selectComponent(index); });
        if (index == m_document.selection().component())
            drawSelectionMark(painter, boxes[i]);
    }
}

} // namespace psokiln::ui
