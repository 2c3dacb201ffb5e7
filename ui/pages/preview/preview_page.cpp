#include "ui/pages/preview/preview_page.h"

#include "model/combine.h"
#include "ui/pages/preview/material_pane.h"
#include "ui/pages/preview/preview_panel.h"
#include "ui/support/layouts.h"

#include <QCheckBox>

namespace psokiln::ui {

PreviewPage::PreviewPage(Document& document, Previewer& previewer, MaterialPane& material)
    : Page(document),
      m_wholeFamily(withName("wholeFamily", new QCheckBox(tr("All variants")))),
      m_preview(new PreviewPanel(previewer, m_wholeFamily))
{
    m_wholeFamily->setToolTip(tr("A contact sheet of the base and all its variants"));
    setLayout(column({m_preview}, 8));
    connect(m_wholeFamily, &QCheckBox::toggled, this, &PreviewPage::showSelection);
    connect(m_preview, &PreviewPanel::parametersFound, &material, &MaterialPane::setParameters);
}

void PreviewPage::showSelection()
{
    const Archive& archive = m_document.archive();
    m_preview->setSubjects(
        subjectsOf(m_document.snapshot()->project, m_wholeFamily->isChecked() && selection().current() != noPipeline
                                                       ? relativesOf(archive, selection().current())
                                                       : selection().pipelines()));
}

} // namespace psokiln::ui
