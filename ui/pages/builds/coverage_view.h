#pragma once

#include "ui/document/document.h"
#include "ui/pages/builds/build_comparison.h"
#include "ui/support/calculation.h"

#include <QWidget>

class QPushButton;

namespace psokiln::ui {

class TableView;

/// The pipelines of a capture that a shipped archive lacks, why, and the closest that it has.
class CoverageView : public QWidget {
public:
    explicit CoverageView(Document& document);

    void present(const BuildComparisonPtr& comparison);

private:
    void listMisses(std::size_t cause);
    void showMiss(PipelineIndex wanted);
    void listNeighbours(std::vector<Neighbour> found);
    void addVariants(std::span<const Neighbour> misses);

    Document& m_document;
    TableView* m_misses;
    TableView* m_nearest;
    TableView* m_causes;
    QPushButton* m_addVariant;
    QPushButton* m_addAll;
    BuildComparisonPtr m_comparison;
    PipelineIndex m_miss = noPipeline;
    std::vector<Neighbour> m_neighbours;
    Calculation m_searching{this};
};

} // namespace psokiln::ui
