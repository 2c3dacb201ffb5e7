#pragma once

#include "ui/support/tasks.h"
#include "workspace/recovery.h"

#include <QTimer>

namespace psokiln::ui {

class Document;

/// Keeps a recovery copy for as long as a document has edits that are in no file.
class Autosave : public QObject {
public:
    /// The document owns it.
    explicit Autosave(Document& document);
    ~Autosave() override;

    static Path folder();

private:
    void save();
    void discard();

    Document& m_document;
    RecoveryCopy m_copy;
    QTimer m_delay;
    Tasks m_saving{this, Tasks::Order::inTurn}; // Saving waits for the disk, which a rebake may be keeping busy.
    bool m_hasComplained = false;
};

} // namespace psokiln::ui
