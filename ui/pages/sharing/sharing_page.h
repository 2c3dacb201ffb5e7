#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/page.h"

class QLabel;
class QTabWidget;

namespace psokiln::ui {

class SharingDiagram;
class TableView;
class Treemap;

/// Who uses what.
class SharingPage : public Page {
public:
    SharingPage(Document& document, const Actions& actions);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;

private:
    void listPipelines(TableView& table, std::size_t count, std::function<std::vector<PipelineIndex>()> list) const;

    QLabel* m_summary;
    Treemap* m_treemap;
    SharingDiagram* m_diagram;
    QTabWidget* m_details;
    QLabel* m_usersTitle;
    TableView* m_users;
    TableView* m_bytes;
    std::optional<ComponentIndex> m_listed; // The component whose users are showing.
};

} // namespace psokiln::ui
