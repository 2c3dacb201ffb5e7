#pragma once

#include "analysis/sharing_lanes.h"
#include "ui/document/snapshot.h"
#include "ui/widgets/canvas.h"

namespace psokiln::ui {

/// A bar for each kind of component. A block in it is one stored component, as wide as its number of users. Those too
/// narrow to see are drawn together, in stripes.
class LaneChart : public Canvas {
    Q_OBJECT

public:
    using Lanes = std::shared_ptr<const std::vector<SharingLane>>;

    LaneChart();

    /// Without lanes, it says that they are coming.
    void setLanes(SnapshotPtr snapshot, Lanes lanes);
    /// Lights up what some pipelines use, as usesBy() gives it. `who` is for the legend.
    void setLit(std::vector<std::vector<std::uint64_t>> uses, const QString& who);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    /// The component is noComponent for a click on the lane's name.
    void chosen(std::size_t lane, psokiln::ComponentIndex component);

protected:
    void draw(QPainter& painter) override;

private:
    int heightFor(int rowHeight) const;
    void drawBar(QPainter& painter, std::size_t lane, const QRectF& bar);
    void drawBlock(QPainter& painter, std::size_t lane, std::size_t first, std::size_t end, const QRectF& block);

    SnapshotPtr m_snapshot;
    Lanes m_lanes;
    std::vector<std::vector<std::uint64_t>> m_lit;
    QString m_who;
};

} // namespace psokiln::ui
