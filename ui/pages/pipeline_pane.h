#pragma once

#include "ui/models/pipeline_list_model.h"
#include "ui/pages/actions.h"
#include "ui/pages/page.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace psokiln::ui {

class PipelineListView;

/// The list of pipelines, with its query and grouping.
class PipelinePane : public Page {
public:
    PipelinePane(Document& document, const Actions& actions);

    void focusSearch();
    void selectAllShown();
    QString query() const;
    void setQuery(const QString& query);

protected:
    void showArchive() override;
    void showSelection() override;

private:
    void chooseColumns();
    void toggle(int row);
    void relist();
    void presort();
    void showListing(PipelineListing listing);
    void describeSearch(std::size_t hiddenSelected);
    bool isCurrent() const { return m_model->listing().request.snapshot == m_document.snapshot(); }
    void takeSelectionFromView();

    QLineEdit* m_search;
    QLabel* m_searchNote;
    QComboBox* m_grouping;
    PipelineListModel* m_model;
    PipelineListView* m_view;
    std::set<PipelineRows::Key> m_collapsed;
    std::optional<int> m_toggledRow;
    std::weak_ptr<const Snapshot> m_presorted;
    Calculation m_presorting{this};
    bool m_isSyncing = false;
};

} // namespace psokiln::ui
