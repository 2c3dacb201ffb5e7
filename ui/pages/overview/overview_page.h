#pragma once

#include "analysis/gallery.h"
#include "ui/pages/page.h"

class QLabel;

namespace psokiln::ui {

class GalleryView;
class TableView;

/// A line of health, and then the materials as pictures. Where nothing can be drawn: the largest groups of pipelines,
/// and the top causes of their number.
class OverviewPage : public Page {
    Q_OBJECT

public:
    explicit OverviewPage(Document& document);

Q_SIGNALS:
    void queryChosen(const QString& query);
    void causeChosen(const std::string& axis);
    void materialOpened();
    void budgetsWanted();

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;

private:
    void showHealth();
    void showBudgets();
    void showTables();
    void showCauses();

    QLabel* m_icon;
    QLabel* m_health;
    QLabel* m_totals;
    QLabel* m_contents;
    GalleryView* m_gallery;
    QLabel* m_materialName;
    GalleryView* m_combinations;
    QWidget* m_material;
    QLabel* m_budgets;
    TableView* m_causes;
    QWidget* m_tables;
    QWidget* m_groups = nullptr;
    std::vector<std::string> m_axes;
    std::vector<GalleryItem> m_materials; // Those that have combinations.
    const GalleryItem* m_shownMaterial = nullptr;
    Calculation m_checking{this};
    Calculation m_ranking{this};
    Calculation m_grouping{this};
};

} // namespace psokiln::ui
