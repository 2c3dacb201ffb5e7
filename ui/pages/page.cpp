#include "ui/pages/page.h"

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

void Page::showEvent(QShowEvent* /*event*/)
{
    catchUp();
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
