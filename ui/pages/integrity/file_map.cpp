#include "ui/pages/integrity/file_map.h"

#include "base/wording.h"
#include "formats/regions.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QPainter>

namespace psokiln::ui {
namespace {

constexpr int lineCount = 3;

struct KindLook {
    const char* label;
    QColor color;
};

const KindLook kindLooks[] = {
    {"Structure", QColor(0x6b, 0x72, 0x7d)}, {"Pipelines", QColor(0xb0, 0x7f, 0xb5)},
    {"Shaders", QColor(0x7a, 0x6c, 0xc4)},   {"State", QColor(0xbf, 0xb3, 0xe8)},
    {"Other", QColor(0xb9, 0xbf, 0xc8)},     {"Damage", colors::bad},
};

} // namespace

QString nameOfRegion(const Snapshot& snapshot, const Region& region)
{
    if (region.component != noComponent)
        return qs(snapshot.names().components().title(region.component));
    return qs(region.what) + (region.pipeline == noPipeline ? "" : tr(" of %1").arg(snapshot.nameOf(region.pipeline)));
}

FileMap::FileMap()
{
    setFixedHeight(lineCount * lineHeight() + legendHeight());
}

void FileMap::setFile(SnapshotPtr snapshot, std::uint32_t file)
{
    m_snapshot = std::move(snapshot);
    m_file = file;
    update();
}

void FileMap::setMark(const std::optional<Place>& place)
{
    m_mark = place;
    update();
}

double FileMap::bytesPerPixel() const
{
    return static_cast<double>(m_snapshot->archive().files[m_file].bytes.size()) / (lineCount * width());
}

std::vector<QRectF> FileMap::rectsOf(const Place& place, double leastWidth) const
{
    const double start =
        std::min(static_cast<double>(place.offset) / bytesPerPixel(), lineCount * width() - leastWidth);
    const double end = std::max(static_cast<double>(place.end()) / bytesPerPixel(), start + leastWidth);
    std::vector<QRectF> rects;
    for (int line = static_cast<int>(start) / width(); line < lineCount && line * width() < end; ++line) {
        const double left = std::max(0.0, start - line * width());
        rects.emplace_back(left, line * lineHeight(), std::min<double>(width(), end - line * width()) - left,
                           lineHeight() - 2);
    }
    return rects;
}

void FileMap::draw(QPainter& painter)
{
    if (!m_snapshot || m_file >= m_snapshot->archive().files.size())
        return;
    const Archive& archive = m_snapshot->archive();
    // Whatever lies under each pixel, so the cost does not grow with the number of regions.
    bool alternate = false;
    for (const Region* region = regionAt(archive, m_file, 0); region; alternate = !alternate) {
        const auto toolTip = [snapshot = m_snapshot, region] {
            return nameOfRegion(*snapshot, *region) +
                   qs(fmt::format("\n{} from offset {}", byteSize(region->place.size), region->place.offset));
        };
        for (const QRectF& rect : rectsOf(region->place, 1)) {
            painter.fillRect(rect, kindLooks[static_cast<int>(region->kind)].color.lighter(alternate ? 113 : 100));
            addArea({rect, toolTip, [this, offset = region->place.offset] { Q_EMIT offsetChosen(offset); }});
        }
        region =
            regionAt(archive, m_file,
                     std::max(region->place.end(), region->place.offset + static_cast<std::uint64_t>(bytesPerPixel())));
    }
    for (const Finding& finding : archive.findings) {
        if (!isDamage(finding.code) || !finding.place || finding.place->file != m_file)
            continue;
        for (const QRectF& rect : rectsOf(*finding.place, 5)) {
            painter.fillRect(rect, colors::bad);
            painter.fillRect(rect, QBrush(Qt::white, Qt::BDiagPattern));
            addArea(rect, qs(finding.message), [this, offset = finding.place->offset] { Q_EMIT offsetChosen(offset); });
        }
    }
    for (const QRectF& rect : m_mark && m_mark->file == m_file ? rectsOf(*m_mark, 5) : std::vector<QRectF>())
        drawSelectionMark(painter, rect.adjusted(-3, -1, 3, 1));

    const auto legend = mapped(kindLooks, [](const KindLook& look) { return LegendEntry{look.color, look.label}; });
    drawLegend(painter, qs(byteSize(archive.files[m_file].bytes.size())), legend);
}

} // namespace psokiln::ui
