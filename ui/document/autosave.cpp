#include "ui/document/autosave.h"

#include "base/system.h"
#include "ui/document/document.h"
#include "ui/support/text.h"

namespace psokiln::ui {

Autosave::Autosave(Document& document) : QObject(&document), m_document(document), m_copy(folder())
{
    m_delay.setSingleShot(true);
    m_delay.setInterval(500); // Dragging a value makes many edits a second.
    connect(&m_delay, &QTimer::timeout, this, [this] {
        if (isSaving())
            m_delay.start();
        else
            save();
    });
    connect(&document, &Document::recoveryCopyWanted, this, [this] {
        save();
        waitForSave();
    });
    connect(&document, &Document::fileStateChanged, this, [this] {
        if (!m_document.hasEditsInNoFile() && !isSaving())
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
        discard(); // Or edits that were undone would be offered after a crash.
        return;
    }
    waitForSave();
    m_saving = std::async(std::launch::async, [this, held = std::optional(m_document.workingCopy())]() mutable {
        const WorkingCopy copy = *std::exchange(held, {}); // The future outlives the work, and should not keep it.
        const auto write = [&]() -> Result<> {
            KILN_TRY(const SharedBytes undeleted, copy.undeletedPipelines());
            return m_copy.save(copy.paths(), copy.unsavedEdits(), undeleted);
        };
        const auto saved = inContext(catchingExceptions(write), "A crash would lose your edits");
        if (!saved && !std::exchange(m_hasComplained, true))
            QMetaObject::invokeMethod(this, [this, saved] { m_document.check(saved); });
    });
}

bool Autosave::isSaving() const
{
    return m_saving.valid() && m_saving.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

void Autosave::waitForSave()
{
    if (m_saving.valid())
        m_saving.get();
}

void Autosave::discard()
{
    waitForSave();
    m_copy.discard();
}

} // namespace psokiln::ui
