#pragma once

#include "ui/pages/page.h"

class QCheckBox;

namespace psokiln::ui {

class MaterialPane;
class Previewer;
class PreviewPanel;

/// Draws the selection: one pipeline, a variant against its base, or a contact sheet.
class PreviewPage : public Page {
public:
    PreviewPage(Document& document, Previewer& previewer, MaterialPane& material);

protected:
    PageReport report() const override;
    void showSelection() override;

private:
    std::vector<PipelineIndex> shownPipelines() const;
    QCheckBox* m_wholeFamily;
    PreviewPanel* m_preview;
};

} // namespace psokiln::ui
