#pragma once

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

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;

private:
    void showHealth();
    void showTables();
    void showCauses();

    QLabel* m_icon;
    QLabel* m_health;
    QLabel* m_totals;
    QLabel* m_contents;
    GalleryView* m_gallery;
    TableView* m_causes;
    QWidget* m_tables;
    QWidget* m_groups = nullptr;
    std::vector<std::string> m_axes;
    Calculation m_ranking{this};
    Calculation m_grouping{this};
};

} // namespace psokiln::ui
