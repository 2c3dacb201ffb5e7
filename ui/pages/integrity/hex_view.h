#pragma once

#include "model/finding.h"

#include <QAbstractScrollArea>

namespace psokiln::ui {

/// Bytes in hex, painted a screenful at a time so that size does not matter.
class HexView : public QAbstractScrollArea {
public:
    HexView();

    /// `damage` is marked. Where there are `rightBytes`, they stand beside the bytes as found.
    void setBytes(SharedBytes bytes, std::vector<Place> damage, std::vector<Patch> rightBytes);

    /// Highlights a place, and scrolls to it.
    void reveal(const Place& place);

    std::uint64_t firstVisibleOffset() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    int bytesPerRow() const;
    std::uint64_t rowsPerStep() const { return m_bytes.size() / bytesPerRow() / (INT_MAX / 2) + 1; }
    bool isDamaged(std::uint64_t offset) const;
    std::optional<std::uint8_t> rightByte(std::uint64_t offset) const;
    void paintRow(QPainter& painter, std::uint64_t offset, int y) const;
    QRectF cell(double column, int y, double characters) const;
    void updateRange();

    SharedBytes m_bytes;
    std::vector<Place> m_damage;
    std::vector<Patch> m_rightBytes;
    Place m_highlight;
};

} // namespace psokiln::ui
