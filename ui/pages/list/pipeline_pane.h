#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/list/pipeline_list_model.h"
#include "ui/pages/page.h"

class QLabel;
class QPushButton;

namespace psokiln::ui {

class PipelineListView;
class SearchBox;

/// The table of pipelines, with its search, columns and grouping.
class PipelinePane : public Page {
public:
    PipelinePane(Document& document, const Actions& actions);

    void focusList();
    void focusSearch();
    void selectAllShown();
    /// Selects the next pipeline in the list, or with -1 the one before. It goes round at the ends.
    void step(int direction);
    QString searchText() const;
    /// What the search means, as a query that any command takes.
    QString query() const;
    void setQuery(const QString& query);

    /// Shows its column, with the greatest first.
    void sortByMeasure(MeasureKind measure);
    QVariantMap saveState() const;
    void restoreState(const QVariantMap& state);

protected:
    void showArchive() override;
    void showSelection() override;

private:
    void fillColumnMenu(QMenu& menu);
    void fillGroupingMenu(QMenu& menu);
    void showCellMenu(const QPoint& point);
    void showHeaderMenu(const QPoint& point);
    void toggleColumn(const Column& column);
    void groupBy(std::optional<Column> column);
    void sortBy(int section, Qt::SortOrder order);
    void toggle(int row);
    void toggleAll();
    void relist();
    void presort();
    void markUnbaked();
    void showListing(PipelineListing listing);
    void showLayout(const ListLayout& before);
    void describeSearch(std::size_t hiddenSelected);
    bool isCurrent() const { return m_model->listing().request.snapshot == m_document.snapshot(); }
    void takeSelectionFromView();

    SearchBox* m_search;
    QLabel* m_searchNote;
    QPushButton* m_grouping;
    QToolButton* m_pictures;
    PipelineListModel* m_model;
    PipelineListView* m_view;
    ListLayout m_layout;
    QVariantList m_savedWidths; // Until the first listing.
    PipelineRows::Collapsed m_collapsed;
    std::optional<int> m_toggledRow;
    std::weak_ptr<const Snapshot> m_presorted;
    Calculation m_presorting{this};
    bool m_isSyncing = false;
};

} // namespace psokiln::ui
