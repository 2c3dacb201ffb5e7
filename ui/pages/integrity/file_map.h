#pragma once

#include "ui/document/snapshot.h"
#include "ui/widgets/canvas.h"

namespace psokiln::ui {

QString nameOfRegion(const Snapshot& snapshot, const Region& region);

/// A whole file as lines of colour, read like text. Every byte belongs to something.
class FileMap : public Canvas {
    Q_OBJECT

public:
    FileMap();

    void setFile(SnapshotPtr snapshot, std::uint32_t file);
    void setMark(const std::optional<Place>& place);

Q_SIGNALS:
    void offsetChosen(std::uint64_t offset);

protected:
    void draw(QPainter& painter) override;

private:
    std::vector<QRectF> rectsOf(const Place& place, double leastWidth) const;
    int lineHeight() const { return fontMetrics().height() + 2; }
    double bytesPerPixel() const;

    SnapshotPtr m_snapshot;
    std::uint32_t m_file = 0;
    std::optional<Place> m_mark;
};

} // namespace psokiln::ui
