#include "ui/pages/sharing/lane_chart.h"

#include "base/wording.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QPainter>

namespace psokiln::ui {
namespace {

constexpr double narrowestBlock = 7;

} // namespace

LaneChart::LaneChart()
{
    setFont(fontOf(TextStyle::caption));
}

void LaneChart::setLanes(SnapshotPtr snapshot, Lanes lanes)
{
    forgetAreas(); // They point into the old lanes.
    m_snapshot = std::move(snapshot);
    m_lanes = std::move(lanes);
    m_lit.clear();
    updateGeometry();
    update();
}

void LaneChart::setLit(std::vector<std::vector<std::uint64_t>> uses, const QString& who)
{
    m_lit = std::move(uses);
    m_who = who;
    update();
}

int LaneChart::heightFor(int rowHeight) const
{
    return 2 * legendHeight() + (m_lanes ? static_cast<int>(m_lanes->size()) : 1) * rowHeight;
}

QSize LaneChart::sizeHint() const
{
    return {0, heightFor(fontMetrics().height() * 7 / 4)};
}

QSize LaneChart::minimumSizeHint() const
{
    return {0, heightFor(fontMetrics().height())};
}

void LaneChart::drawBlock(QPainter& painter, std::size_t lane, std::size_t first, std::size_t end, const QRectF& block)
{
    const SharingLane& shown = (*m_lanes)[lane];
    const ComponentIndex component = shown.components[first];
    const Sharing& sharing = m_snapshot->sharing;
    const std::uint32_t users = sharing.userCount(component);
    const std::uint32_t fewest = sharing.userCount(shown.components[end - 1]);
    const bool isOne = end - first == 1;
    const QString each =
        users == fewest ? qs(grouped(users)) : qs(fmt::format("{}–{}", grouped(fewest), grouped(users)));
    const auto words = [=, this](bool isBrief) {
        if (!isOne) {
            const QString count = qs(isBrief ? grouped(end - first) : counted(end - first, "component"));
            return users == 1 ? tr("%1 unshared").arg(count) : tr("%1 used by %2 each").arg(count, each);
        }
        const ComponentNames& names = m_snapshot->names().components();
        return isBrief ? qs(names.name(component))
                       : tr("%1\n%2, used by %3")
                             .arg(qs(names.title(component)), qs(byteSize(m_snapshot->sharing.sizeOf(component))),
                                  qs(counted(users, "pipeline")));
    };
    addArea({block, [words] { return words(false); }, [this, lane, component] { Q_EMIT chosen(lane, component); }});

    const bool isDamaged = isOne && !isUsable(m_snapshot->archive().components[component].status);
    const QColor fill = isDamaged ? colors::bad : reuseSteps()[reuseStepOf(users)].color(palette());
    const QRectF inside = block.adjusted(0, 0, block.width() > 2 ? -1 : 0, 0);
    painter.fillRect(inside, fill);
    if (!isOne)
        painter.fillRect(inside, QBrush(mixed(fill, palette().color(QPalette::Base), 0.6), Qt::BDiagPattern));

    // The lit part is the share of its uses. One use in thousands still shows, and so does the block that it is in.
    if (const std::uint64_t lit = m_lit.empty() ? 0 : m_lit[lane][end] - m_lit[lane][first]) {
        const double share =
            static_cast<double>(lit) / static_cast<double>(shown.usesBefore[end] - shown.usesBefore[first]);
        painter.fillRect(QRectF(inside.topLeft(), QSizeF(std::max(share * inside.width(), 4.0), inside.height())),
                         colors::selected);
        if (isOne)
            drawSelectionMark(painter, inside);
    }
    if (const int room = static_cast<int>(inside.width()) - 2 * spacing::tight; room > 2 * fontMetrics().height()) {
        const QString count = isOne ? " (" + each + ')' : QString();
        const QString name = words(true);
        const bool hasRoomForCount = fontMetrics().horizontalAdvance(name.left(isOne ? 6 : name.size()) + count) < room;
        painter.setPen(textColorOn(fill));
        if (hasRoomForCount) {
            const auto cut = m_snapshot->archive().provenance(component) ? Qt::ElideLeft : Qt::ElideRight;
            const int roomForName = room - fontMetrics().horizontalAdvance(count);
            painter.drawText(inside, Qt::AlignCenter, fontMetrics().elidedText(name, cut, roomForName) + count);
        } else if (isOne) {
            painter.drawText(inside, Qt::AlignCenter, each);
        }
    }
}

void LaneChart::drawBar(QPainter& painter, std::size_t lane, const QRectF& bar)
{
    const SharingLane& shown = (*m_lanes)[lane];
    const double scale = bar.width() / static_cast<double>(std::max<std::uint64_t>(shown.uses(), 1));
    const auto usersOf = [this](ComponentIndex it) { return m_snapshot->sharing.userCount(it); };
    const auto leftOf = [&](std::size_t place) {
        return bar.left() + scale * static_cast<double>(shown.usesBefore[place]);
    };
    for (std::size_t first = 0, end = 0; first < shown.components.size() && usersOf(shown.components[first]) > 0;
         first = end) {
        const std::uint32_t users = usersOf(shown.components[first]);
        const auto isAlike = [&](ComponentIndex it) {
            return usersOf(it) > 0 && reuseStepOf(usersOf(it)) == reuseStepOf(users);
        };
        const std::span rest = std::span(shown.components).subspan(first);
        end = first + (users * scale >= narrowestBlock
                           ? 1
                           : static_cast<std::size_t>(std::ranges::partition_point(rest, isAlike) - rest.begin()));
        drawBlock(painter, lane, first, end,
                  QRectF(leftOf(first), bar.top(), leftOf(end) - leftOf(first), bar.height()));
    }
}

void LaneChart::draw(QPainter& painter)
{
    if (!m_lanes || m_lanes->empty()) {
        drawPlaceholder(painter, m_lanes ? tr("This archive has no components.") : tr("Adding up…"));
        return;
    }
    int nameWidth = 0;
    for (const SharingLane& lane : *m_lanes)
        nameWidth = std::max(nameWidth, fontMetrics().horizontalAdvance(qs(lane.label)) + spacing::page);
    const int figureWidth = fontMetrics().horizontalAdvance("000.0 MiB") + spacing::page;
    const auto drawFigures = [&](const QRectF& line, const QString& stored, const QString& saved) {
        painter.drawText(line.adjusted(0, 0, -figureWidth, 0), Qt::AlignRight | Qt::AlignVCenter, stored);
        painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, saved);
    };

    QRectF line(0, 0, width(), legendHeight());
    painter.setPen(dimText(palette()));
    painter.drawText(line.adjusted(nameWidth, 0, 0, 0), Qt::AlignVCenter,
                     tr("Each block is stored once. Wider ones have more users."));
    drawFigures(line, tr("Stored"), tr("Saves"));
    line.setHeight((height() - 2.0 * legendHeight()) / static_cast<double>(m_lanes->size()));
    line.moveTop(legendHeight());
    for (std::size_t i = 0; i < m_lanes->size(); ++i, line.translate(0, line.height())) {
        const SharingLane& lane = (*m_lanes)[i];
        painter.setPen(palette().color(QPalette::WindowText));
        painter.drawText(line, Qt::AlignVCenter, qs(lane.label));
        drawFigures(line, qs(grouped(lane.components.size())), qs(byteSize(lane.savedBytes)));
        addArea(line,
                tr("%1: %2 stored for %3")
                    .arg(qs(lane.label), qs(grouped(lane.components.size())), qs(counted(lane.uses(), "use"))),
                [this, i] { Q_EMIT chosen(i, noComponent); });
        drawBar(painter, i, line.adjusted(nameWidth, 1, -1.75 * figureWidth, -2).toRect());
    }

    auto legend =
        mapped(reuseSteps(), [this](const ReuseStep& step) { return LegendEntry{step.color(palette()), step.label}; });
    if (!m_who.isEmpty())
        legend.push_back({colors::selected, m_who});
    drawLegend(painter, tr("Users:"), legend);
}

} // namespace psokiln::ui
