#pragma once

#include "recipe/recipe.h"
#include "ui/widgets/item_view.h"

class QLabel;
class QPushButton;
class QStandardItemModel;

namespace psokiln::ui {

/// The switches in a material's sources. The user ticks those that are to be features, and sees what that makes.
class FeatureList : public QWidget {
    Q_OBJECT

public:
    FeatureList();

    /// Starts again from the entry's own features. Of the recipe, only its folder, include folders and compiler count.
    void showEntry(const Recipe& recipe, const PipelineEntry& entry);
    /// Looks for switches in these shaders, and keeps what the user has chosen.
    void followSources(const Recipe& recipe, const PipelineEntry& entry);

    /// The entry, with the features and exclusions that are chosen here.
    PipelineEntry applyTo(PipelineEntry entry) const;

Q_SIGNALS:
    void edited();

private:
    void list(const std::vector<Feature>& offered);
    void takeRows();
    void toggleExclusion();
    void showChoice();
    void offerExclusion();
    Feature featureIn(int row) const;
    std::vector<Exclusion> exclusionsOfSelected() const;

    QStandardItemModel* m_rows;
    ItemView<QTreeView>* m_view;
    QLabel* m_plan;
    QPushButton* m_exclude;
    Recipe m_paths;
    PipelineEntry m_sources;
    PipelineEntry m_chosen;   // Only its features and exclusions.
    bool m_isFilling = false; // The rows change, but not by the user's hand.
    Calculation m_scanning{this};
    Calculation m_planning{this};
};

} // namespace psokiln::ui
