#include "ui/pages/preview/preview_page.h"

#include "model/combine.h"
#include "operations/preview.h"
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

std::vector<PipelineIndex> PreviewPage::shownPipelines() const
{
    return m_wholeFamily->isChecked() && selection().current() != noPipeline
               ? relativesOf(m_document.archive(), selection().current())
               : selection().pipelines();
}

Page::PageReport PreviewPage::report() const
{
    return {"preview", std::bind_front(operations::preview, project(),
                                       operations::PreviewOptions{shownPipelines(), m_preview->view()})};
}

void PreviewPage::showSelection()
{
    m_preview->setSubjects(subjectsOf(project(), shownPipelines()));
}

} // namespace psokiln::ui
