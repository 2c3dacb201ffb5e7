#include "ui/pages/sharing/treemap.h"

#include "base/wording.h"
#include "query/labels.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QPainter>

#include <numeric>

namespace psokiln::ui {
namespace {

std::uint64_t weightOf(std::span<const UsageNode> nodes)
{
    return std::transform_reduce(nodes.begin(), nodes.end(), std::uint64_t{0}, std::plus(),
                                 std::mem_fn(&UsageNode::weight));
}

} // namespace

std::vector<QRectF> squarify(std::span<const double> sizes, QRectF bounds)
{
    std::vector<QRectF> tiles;
    double remaining = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    while (!sizes.empty()) {
        // Grow a strip along the shorter side for as long as its worst tile gets squarer.
        const bool isColumn = bounds.width() >= bounds.height();
        const double length = std::min(bounds.width(), bounds.height());
        const double depth = std::max(bounds.width(), bounds.height());
        const auto worstRatio = [&](double sum, double last) {
            const double thickness = depth * sum / remaining;
            return std::max(length * sizes[0] / sum / thickness, thickness / (length * last / sum));
        };
        std::size_t count = 1;
        double sum = sizes[0];
        while (count < sizes.size() &&
               worstRatio(sum + sizes[count], sizes[count]) <= worstRatio(sum, sizes[count - 1]))
            sum += sizes[count++];

        const double thickness = depth * sum / remaining;
        QPointF corner = bounds.topLeft();
        for (const double size : sizes.first(count)) {
            const double extent = length * size / sum;
            tiles.emplace_back(corner, isColumn ? QSizeF(thickness, extent) : QSizeF(extent, thickness));
            corner += isColumn ? QPointF(0, extent) : QPointF(extent, 0);
        }
        bounds.adjust(isColumn ? thickness : 0, isColumn ? 0 : thickness, 0, 0);
        remaining -= sum;
        sizes = sizes.subspan(count);
    }
    return tiles;
}

Treemap::Treemap(Document& document) : m_document(document)
{
    setMinimumSize(200, 120);
}

void Treemap::setTree(SnapshotPtr snapshot, std::shared_ptr<const UsageTree> tree)
{
    forgetAreas(); // They point into the old tree.
    m_snapshot = std::move(snapshot);
    m_tree = std::move(tree);
    m_trail.clear();
    if (m_tree)
        m_trail.push_back({tr("All"), m_tree->root.children.empty() ? Nodes(&m_tree->root, 1) : m_tree->root.children});
    update();
}

QString Treemap::labelOf(Nodes nodes) const
{
    if (nodes.size() > 1)
        return tr("%1 and %2 more").arg(labelOf(nodes.first(1)), qs(grouped(nodes.size() - 1)));
    const UsageNode& node = nodes.front();
    if (node.component == noComponent)
        return qs(node.label);
    const Archive& archive = m_snapshot->archive();
    const bool hasName = archive.provenance(node.component) || !debugNameOf(archive, node.component).empty();
    return qs(hasName              ? componentName(archive, node.component)
              : node.label.empty() ? archive.describe(node.component)
                                   : node.label);
}

QString Treemap::weightText(std::uint64_t weight) const
{
    return qs(m_tree->weighsBytes ? byteSize(weight) : grouped(weight));
}

QColor Treemap::fillOf(Nodes nodes, std::size_t place) const
{
    constexpr int hueStep = 47;
    if (!m_tree->weighsBytes)
        return QColor::fromHsl(static_cast<int>((210 + hueStep * place) % 360), 110, nodes.size() > 1 ? 215 : 185);
    const ComponentIndex component = nodes.size() == 1 ? nodes.front().component : noComponent;
    if (component == noComponent)
        return mixed(palette().color(QPalette::Base), colors::neutral, 0.45);
    return isUsable(m_snapshot->archive().components[component].status)
               ? reuseSteps()[reuseStepOf(m_snapshot->sharing.userCount(component))].color
               : colors::bad;
}

std::function<void()> Treemap::zoomTo(Trail trail)
{
    return [this, trail = std::move(trail)] {
        m_trail = trail;
        update();
    };
}

void Treemap::drawTile(QPainter& painter, const Trail& trail, Nodes nodes, const QRectF& tile, std::size_t hue)
{
    constexpr QSizeF smallestGroup(120, 90);
    const UsageNode& first = nodes.front();
    const bool isLeaf = nodes.size() == 1 && first.children.empty();
    const QString label = labelOf(nodes);
    QString facts = weightText(weightOf(nodes));
    if (isLeaf && first.component != noComponent)
        facts += qs(" × " + grouped(m_snapshot->sharing.userCount(first.component)));
    Trail inner = trail;
    inner.push_back({label, nodes.size() == 1 ? Nodes(first.children) : nodes});
    const auto select = [this, &first] {
        if (first.component != noComponent)
            m_document.selection().selectComponent(first.component);
        else
            m_document.selection().select(first.pipelines);
    };
    addArea(tile, label + '\n' + facts + (isLeaf ? "" : '\n' + tr("Click to zoom in.")),
            isLeaf ? select : zoomTo(inner));

    const QFontMetricsF metrics(painter.font());
    const QRectF inside = tile.adjusted(4, 1, -4, -1);
    if (!isLeaf && nodes.size() == 1 && trail.size() < m_trail.size() + 2 && tile.width() > smallestGroup.width() &&
        tile.height() > smallestGroup.height()) {
        painter.fillRect(tile.adjusted(0, 0, -1, -1), mixed(palette().color(QPalette::Base), colors::neutral, 0.3));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(inside, metrics.elidedText(label + ", " + facts, Qt::ElideLeft, inside.width()));
        drawNodes(painter, inner, tile.adjusted(2, metrics.height() + 2, -2, -2),
                  trail.size() == m_trail.size() && trail.back().nodes.size() <= 3 ? std::nullopt : std::optional(hue));
        return;
    }
    const QColor fill = fillOf(nodes, hue);
    painter.fillRect(tile.adjusted(0, 0, -1, -1), fill);
    painter.setPen(textColorOn(fill));
    // Whole if it fits, and else on one line. Paths differ at their ends.
    const QString name = labelOf(nodes.first(1)).section('/', -1).section(':', -1);
    const QString more = nodes.size() > 1 ? tr("\n+%1 more").arg(qs(grouped(nodes.size() - 1))) : "";
    const QString whole = breakable(name, painter.fontMetrics(), static_cast<int>(inside.width()));
    const QString cut = metrics.elidedText(name, Qt::ElideMiddle, inside.width());
    for (const QString& text :
         std::initializer_list<QString>{whole + more + '\n' + facts, cut + more + '\n' + facts, cut + more, cut}) {
        if (inside.contains(metrics.boundingRect(inside, Qt::TextWordWrap, text))) {
            painter.drawText(inside, Qt::TextWordWrap, text);
            break;
        }
    }
    if (isLeaf && first.component != noComponent && first.component == m_document.selection().component())
        drawSelectionMark(painter, tile);
}

void Treemap::drawNodes(QPainter& painter, const Trail& trail, const QRectF& bounds, std::optional<std::size_t> hue)
{
    constexpr double smallestArea = 4200; // Room for a short name and a number.
    const Nodes nodes = trail.back().nodes;
    auto rest = static_cast<double>(weightOf(nodes));
    const double least = rest * smallestArea / (bounds.width() * bounds.height());
    std::vector<std::pair<double, Nodes>> batches;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        // A remainder that is too small joins the last batch.
        const bool isRemainder = batches.size() > 1 && batches.back().second.size() > 1 && rest < least;
        rest -= static_cast<double>(nodes[i].weight);
        if (batches.empty() || (batches.back().first >= least && !isRemainder))
            batches.emplace_back(0, nodes.subspan(i, 0));
        auto& [weight, members] = batches.back();
        weight += static_cast<double>(nodes[i].weight);
        members = {members.data(), members.size() + 1};
    }
    std::ranges::stable_sort(batches, std::greater(), &std::pair<double, Nodes>::first);
    const std::vector<QRectF> tiles = squarify(mapped(batches, &std::pair<double, Nodes>::first), bounds);
    for (std::size_t i = 0; i < tiles.size(); ++i)
        drawTile(painter, trail, batches[i].second, tiles[i], hue.value_or(i));
}

void Treemap::drawTrail(QPainter& painter, int height)
{
    QRectF place(0, 0, 0, height);
    for (auto step = m_trail.begin(); step != m_trail.end(); ++step) {
        const bool isLast = step + 1 == m_trail.end();
        const int room = width() / static_cast<int>(m_trail.size());
        const QString text =
            fontMetrics().elidedText(step->label, Qt::ElideLeft, room) +
            (isLast ? ": " + weightText(weightOf(step->nodes)) + (m_tree->weighsBytes ? "" : tr(" pipelines")) : " › ");
        place = {place.right(), 0, static_cast<double>(fontMetrics().horizontalAdvance(text)) + 1, place.height()};
        painter.setPen(palette().color(isLast ? QPalette::WindowText : QPalette::Link));
        painter.drawText(place, Qt::AlignVCenter, text);
        if (!isLast)
            addArea(place, tr("Zoom out to %1").arg(step->label), zoomTo({m_trail.begin(), step + 1}));
    }
}

void Treemap::draw(QPainter& painter)
{
    if (!m_tree || m_tree->root.weight == 0) {
        drawPlaceholder(painter, m_tree ? tr("This archive has no components.") : tr("Adding up…"));
        return;
    }
    auto legend = mapped(reuseSteps(), [](const ReuseStep& step) { return LegendEntry{step.color, step.label}; });
    if (m_tree->weighsBytes)
        drawLegend(painter, tr("Users:"), legend);
    drawTrail(painter, legendHeight());

    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    drawNodes(painter, m_trail, rect().adjusted(0, legendHeight(), 0, m_tree->weighsBytes ? -legendHeight() : 0),
              std::nullopt);
}

} // namespace psokiln::ui
