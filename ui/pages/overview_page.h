#pragma once

#include "ui/models/cell.h"
#include "ui/pages/page.h"

class QLabel;

namespace psokiln::ui {

class BarChart;
class TableView;

/// Health, totals, and what makes the archive big.
class OverviewPage : public Page {
public:
    explicit OverviewPage(Document& document);

protected:
    void showArchive() override;

private:
    struct Tile {
        QLabel* figure;
        QLabel* caption;
    };

    QWidget* addTile(const QString& name);
    void showTotals();
    void showBytesByKind();
    void showReuse();
    void showTop(TableView& table, const std::function<Cell(ComponentIndex)>& measure);

    std::vector<Tile> m_tiles;
    BarChart* m_bytes;
    BarChart* m_reuse;
    TableView* m_largest;
    TableView* m_mostShared;
};

} // namespace psokiln::ui
