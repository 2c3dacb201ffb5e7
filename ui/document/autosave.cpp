#include "ui/document/autosave.h"

#include "ui/document/document.h"
#include "ui/support/text.h"

#include <QStandardPaths>

namespace psokiln::ui {

Autosave::Autosave(Document& document) : QObject(&document), m_document(document), m_copy(folder())
{
    m_delay.setSingleShot(true);
    m_delay.setInterval(500); // Dragging a value makes many edits a second.
    connect(&m_delay, &QTimer::timeout, this, &Autosave::save);
    connect(&document, &Document::recoveryCopyWanted, this, &Autosave::save);
    connect(&document, &Document::fileStateChanged, this, [this] {
        if (!m_document.hasEditsInNoFile())
            m_copy.discard();
        else if (!m_delay.isActive())
            m_delay.start();
    });
}

Autosave::~Autosave()
{
    m_copy.discard(); // Closing has asked about the edits.
}

Path Autosave::folder()
{
    return pathOf(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)) / "recovery";
}

void Autosave::save()
{
    if (!m_document.hasEditsInNoFile())
        return;
    const auto saved =
        inContext(m_copy.save(m_document.paths(), m_document.recipeToSave()), "A crash would lose your edits");
    if (!saved && !std::exchange(m_hasComplained, true))
        Q_EMIT m_document.failed(saved.error());
}

} // namespace psokiln::ui
