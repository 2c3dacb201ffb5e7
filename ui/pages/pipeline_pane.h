#pragma once

#include "ui/models/pipeline_list_model.h"
#include "ui/pages/actions.h"
#include "ui/pages/page.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace psokiln::ui {

class ItemView;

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
    void takeSelectionFromView();

    QLineEdit* m_search;
    QLabel* m_searchNote;
    QComboBox* m_grouping;
    ItemView* m_view;
    PipelineListModel* m_model;
    bool m_isSyncing = false;
};

} // namespace psokiln::ui
