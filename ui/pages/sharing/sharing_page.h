#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/page.h"
#include "ui/pages/sharing/lane_chart.h"

class QComboBox;
class QLabel;

namespace psokiln::ui {

class TableView;

/// What is stored once, who uses it, and what that saves.
class SharingPage : public Page {
public:
    SharingPage(Document& document, const Actions& actions);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;

private:
    void lightUp();
    void listComponents();
    void listUsers();

    QLabel* m_summary;
    QLabel* m_sizes;
    QLabel* m_folding;
    QWidget* m_foldOffer;
    LaneChart* m_chart;
    QComboBox* m_scope;
    TableView* m_components;
    QLabel* m_usersTitle;
    TableView* m_users;
    LaneChart::Lanes m_lanes;
    std::optional<ComponentIndex> m_listed; // The component whose users are showing.
    Calculation m_lighting{this};
};

} // namespace psokiln::ui
