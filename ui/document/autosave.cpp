#include "ui/document/autosave.h"

#include "base/system.h"
#include "ui/document/document.h"

namespace psokiln::ui {

Autosave::Autosave(Document& document) : QObject(&document), m_document(document), m_copy(folder())
{
    m_saving.setObjectName("autosave");
    m_delay.setSingleShot(true);
    m_delay.setInterval(500); // Dragging a value makes many edits a second.
    connect(&m_delay, &QTimer::timeout, this, [this] {
        if (m_saving.isBusy())
            m_delay.start();
        else
            save();
    });
    connect(&document, &Document::recoveryCopyWanted, this, [this] {
        save();
        m_saving.finishAll();
    });
    connect(&document, &Document::fileStateChanged, this, [this] {
        if (!m_document.hasEditsInNoFile() && !m_saving.isBusy())
            discard();
        else if (!m_delay.isActive())
            m_delay.start();
    });
}

Autosave::~Autosave()
{
    discard(); // Closing has asked about the edits.
}

Path Autosave::folder()
{
    return dataFolder() / "recovery";
}

void Autosave::save()
{
    if (!m_document.hasEditsInNoFile()) {
        discard(); // Edits that were undone must not be offered after a crash.
        return;
    }
    const auto write = [this, copy = m_document.workingCopy()](Job&) -> Result<> {
        KILN_TRY(const SharedBytes undeleted, copy.undeletedPipelines());
        return m_copy.save(copy.paths(), copy.unsavedEdits(), undeleted);
    };
    m_saving.run(this, write, [this](const Result<>& saved) {
        if (!saved && saved.error().code != Code::cancelled && !std::exchange(m_hasComplained, true))
            m_document.check(inContext(saved, "A crash would lose your edits"));
    });
}

void Autosave::discard()
{
    m_saving.cancelAll();
    m_saving.finishAll();
    m_copy.discard();
}

} // namespace psokiln::ui
