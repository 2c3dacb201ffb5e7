#pragma once

#include "ui/pages/page.h"
#include "ui/widgets/cell.h"

class QLabel;
class QTabWidget;

namespace psokiln::ui {

class BarChart;
class MaterialTables;
class TableView;

/// Health, totals, the top causes, and what makes the archive big.
class OverviewPage : public Page {
    Q_OBJECT

public:
    explicit OverviewPage(Document& document);

Q_SIGNALS:
    void queryChosen(const QString& query);
    void causeChosen(const std::string& axis);

protected:
    PageReport report() const override;
    void showArchive() override;

private:
    struct Tile {
        QLabel* figure;
        QLabel* caption;
    };

    QWidget* addTile(const QString& name);
    void showTotals();
    void showCauses();
    void showBytesByKind();
    void showReuse(QList<double> counts);
    void showOccupancy(const std::map<std::uint32_t, int>& byWaves);
    void showTop(TableView& table, std::vector<ComponentIndex> top, Cell (*show)(std::uint64_t),
                 Sharing::Measure measure);

    std::vector<Tile> m_tiles;
    QLabel* m_contents;
    TableView* m_causes;
    std::vector<std::string> m_axes;
    Calculation m_ranking{this};
    BarChart* m_bytes;
    BarChart* m_reuse;
    BarChart* m_occupancy;
    TableView* m_largest;
    TableView* m_mostShared;
    QTabWidget* m_sizes;
    MaterialTables* m_materials = nullptr;
};

} // namespace psokiln::ui
