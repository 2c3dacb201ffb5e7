#include "ui/pages/page.h"

#include "report/render.h"
#include "ui/support/text.h"
#include "ui/widgets/export_file.h"
#include "ui/widgets/prompts.h"
#include "workspace/exports.h"

#include <QEvent>

namespace psokiln::ui {

Page::Page(Document& document) : m_document(document)
{
    // A change to the document is always followed by one to its selection.
    connect(&document, &Document::changed, this, [this] {
        m_archiveIsStale = true;
        m_calculation.abandon();
    });
    connect(&m_calculation, &Calculation::failed, &document, &Document::failed);
    connect(&document.selection(), &Selection::changed, this, [this] {
        m_selectionIsStale = true;
        if (isVisible())
            catchUp();
    });
}

void Page::saveReport()
{
    const auto [name, make] = report();
    if (!make) {
        Q_EMIT m_document.failed({Code::invalidRequest, "This page shows nothing yet, so it has no report to save."});
        return;
    }
    const auto path = askWhereToSave(this, tr("Save report"), m_document.pathBeside('-' + std::string(name) + ".html"),
                                     tr("Web page (*.html);;JSON (*.json);;Table (*.csv);;Text (*.txt)"), "html");
    if (!path)
        return;
    const auto work = [make = make, form = formOfFile(*path)](Job& job) {
        return make(job).map([form](const Report& made) { return psokiln::render(made, form); });
    };
    m_saving.run(this, work, [this, path](const Result<std::string>& text) {
        if (m_document.check(text) && exportFile(*this, exportTo(*path), *text))
            Q_EMIT m_document.succeeded(tr("Saved the report as %1.").arg(qs(fileName(*path))));
    });
}

void Page::changeEvent(QEvent* event)
{
    if (event->type() != QEvent::PaletteChange) // Charts hold their colours.
        return;
    m_archiveIsStale = m_selectionIsStale = true;
    if (isVisible())
        catchUp();
}

void Page::catchUp()
{
    if (std::exchange(m_archiveIsStale, false))
        showArchive();
    if (std::exchange(m_selectionIsStale, false))
        showSelection();
}

} // namespace psokiln::ui
