#pragma once

#include "ui/pages/page.h"

class QCheckBox;
class QLabel;

namespace psokiln::ui {

class FieldTreeView;
class PipelinePicker;
class TableView;

/// Two pipelines, field by field: a variant and its base, two that are selected, or any two that are picked.
/// More than two are a table of the fields that differ.
class PipelineComparison : public Page {
public:
    explicit PipelineComparison(Document& document);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;

private:
    PipelineIndex counterpartOf(PipelineIndex pipeline) const;
    void compare();
    void compareMany();

    PipelinePicker* m_from;
    PipelinePicker* m_to;
    QCheckBox* m_onlyDifferences;
    QCheckBox* m_exact;
    QLabel* m_verdict;
    FieldTreeView* m_fields;
    QWidget* m_pickers = nullptr;
    TableView* m_table;
    std::string m_picked; // The left side, once the user has chosen one.
};

} // namespace psokiln::ui
