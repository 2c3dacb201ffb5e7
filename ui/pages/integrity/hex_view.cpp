#include "ui/pages/integrity/hex_view.h"

#include "ui/support/theme.h"

#include <QFontDatabase>
#include <QPainter>
#include <QResizeEvent>
#include <QScrollBar>

#include <bit>

namespace psokiln::ui {
namespace {

constexpr int offsetColumns = 11;

} // namespace

HexView::HexView()
{
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
}

void HexView::setBytes(SharedBytes bytes, std::vector<Place> damage, std::vector<Patch> rightBytes)
{
    m_bytes = std::move(bytes);
    m_damage = std::move(damage);
    m_rightBytes = std::move(rightBytes);
    std::erase_if(m_rightBytes, [](const Patch& patch) { return patch.bytes.empty(); });
    std::ranges::sort(m_damage, {}, &Place::offset);
    std::ranges::sort(m_rightBytes, {}, &Patch::offset);
    m_highlight = {};
    updateRange();
}

/// As many bytes as fit in a row, beside their text and the correct bytes.
int HexView::bytesPerRow() const
{
    constexpr int gaps = 4;
    const int room = static_cast<int>(viewport()->width() / cell(0, 0, 1).width()) - offsetColumns - gaps;
    return static_cast<int>(
        std::bit_floor(static_cast<unsigned>(std::clamp(room / (m_rightBytes.empty() ? 4 : 7), 4, 16))));
}

/// Scroll bars count in int, so in a huge file one step is several rows.
void HexView::updateRange()
{
    const int visible = viewport()->height() / fontMetrics().height() - 1;
    verticalScrollBar()->setRange(
        0, std::max(0, static_cast<int>(m_bytes.size() / bytesPerRow() / rowsPerStep()) + 1 - visible));
    verticalScrollBar()->setPageStep(visible);
    viewport()->update();
}

void HexView::reveal(const Place& place)
{
    constexpr int rowsAbove = 2;
    m_highlight = place;
    verticalScrollBar()->setValue(static_cast<int>(place.offset / bytesPerRow() / rowsPerStep()) - rowsAbove);
    viewport()->update();
}

std::uint64_t HexView::firstVisibleOffset() const
{
    return verticalScrollBar()->value() * rowsPerStep() * bytesPerRow();
}

bool HexView::isDamaged(std::uint64_t offset) const
{
    const auto after = std::ranges::upper_bound(m_damage, offset, {}, &Place::offset);
    return after != m_damage.begin() && offset < std::prev(after)->end();
}

std::optional<std::uint8_t> HexView::rightByte(std::uint64_t offset) const
{
    const auto after = std::ranges::upper_bound(m_rightBytes, offset, {}, &Patch::offset);
    if (after != m_rightBytes.begin() && offset - std::prev(after)->offset < std::prev(after)->bytes.size())
        return std::prev(after)->bytes.view()[offset - std::prev(after)->offset];
    return isDamaged(offset) ? std::nullopt : std::optional(m_bytes.view()[offset]);
}

QRectF HexView::cell(double column, int y, double characters) const
{
    const double unit = QFontMetricsF(font()).horizontalAdvance('0');
    return {column * unit, static_cast<double>(y), characters * unit, static_cast<double>(fontMetrics().height())};
}

void HexView::paintRow(QPainter& painter, std::uint64_t start, int y) const
{
    const auto hex = [](std::uint8_t byte) { return QString("%1").arg(byte, 2, 16, QChar('0')); };
    const auto write = [&](const QRectF& where, const QString& text, const QColor& fill) {
        if (fill.isValid())
            painter.fillRect(where, fill);
        painter.setPen(fill == colors::bad || fill == colors::good ? QColor(Qt::white)
                                                                   : palette().color(QPalette::Text));
        painter.drawText(where, Qt::AlignCenter, text);
    };
    painter.setPen(dimText(palette()));
    painter.drawText(cell(0, y, offsetColumns - 1), Qt::AlignRight, QString::number(start));
    const int textColumn = offsetColumns + 3 * bytesPerRow() + 1;
    for (int i = 0; i < bytesPerRow() && start + i < m_bytes.size(); ++i) {
        const std::uint64_t offset = start + i;
        const std::uint8_t byte = m_bytes.view()[offset];
        const auto right = rightByte(offset);
        const bool isHighlighted = offset >= m_highlight.offset && offset < m_highlight.end();
        const QColor fill = right != byte   ? colors::bad
                            : isHighlighted ? mixed(palette().color(QPalette::Base), colors::selected, 0.3)
                                            : QColor();
        write(cell(offsetColumns + 3 * i, y, 3), hex(byte), fill);
        write(cell(textColumn + i, y, 1), byte >= ' ' && byte < 0x7f ? QChar(byte) : QChar(u'·'), fill);
        if (!m_rightBytes.empty())
            write(cell(textColumn + bytesPerRow() + 3 + 3 * i, y, 3), right ? hex(*right) : "??",
                  right && right != byte ? colors::good : QColor());
    }
}

void HexView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.setPen(dimText(palette()));
    if (m_bytes.empty()) {
        painter.drawText(viewport()->rect(), Qt::AlignCenter, tr("No bytes to show."));
        return;
    }
    painter.drawText(cell(0, 0, offsetColumns - 1), Qt::AlignRight, tr("Offset"));
    painter.drawText(cell(offsetColumns + 0.5, 0, 20), tr("As found"));
    if (!m_rightBytes.empty())
        painter.drawText(cell(offsetColumns + 4 * bytesPerRow() + 4.5, 0, 20), tr("As it should be"));
    std::uint64_t offset = firstVisibleOffset();
    for (int y = fontMetrics().height(); y < viewport()->height() && offset < m_bytes.size();
         y += fontMetrics().height(), offset += bytesPerRow())
        paintRow(painter, offset, y);
}

void HexView::resizeEvent(QResizeEvent* event)
{
    updateRange();
    if (event->oldSize().width() != event->size().width()) // Rows may have another length now.
        reveal(m_highlight);
}

} // namespace psokiln::ui
