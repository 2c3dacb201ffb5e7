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
    void showSelection() override;

private:
    QCheckBox* m_wholeFamily;
    PreviewPanel* m_preview;
};

} // namespace psokiln::ui
