#pragma once

#include "ui/pages/page.h"

class QCheckBox;
class QLabel;

namespace psokiln::ui {

class FamilyView;
class FieldEditor;
class MaterialPane;
class PipelinePicker;
class PreviewPanel;
class SelectionTable;

/// The selection as pictures, above what differs: a variant against its base, any two pipelines, or a contact sheet.
class VariantPage : public Page {
public:
    VariantPage(Document& document, MaterialPane& material);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;

private:
    bool showsMany() const { return selection().pipelines().size() > 2; }
    PipelineIndex counterpartOf(PipelineIndex pipeline) const;
    std::vector<PipelineIndex> drawnPipelines() const;
    void showWords();
    void showDifferences();
    void showPictures();

    QLabel* m_title;
    QLabel* m_cost;
    PipelinePicker* m_picker;
    PreviewPanel* m_preview;
    FamilyView* m_family;
    FieldEditor* m_differences;
    SelectionTable* m_table;
    QCheckBox* m_wholeFamily;
    QCheckBox* m_exact;
    QWidget* m_details;
    PipelineIndex m_from = noPipeline; // What the other is compared with, if anything.
    PipelineIndex m_to = noPipeline;
    std::tuple<PipelineId, PipelineId, Comparison> m_compared;
    QStringList m_listed; // The paths that are showing for those.
    std::optional<PipelineId> m_picked;
    std::optional<PipelineId> m_shown; // The pipeline that an open editor belongs to.
};

} // namespace psokiln::ui
