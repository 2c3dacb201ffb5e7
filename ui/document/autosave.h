#pragma once

#include "bake/recovery.h"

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

    Document& m_document;
    RecoveryCopy m_copy;
    QTimer m_delay;
    bool m_hasComplained = false;
};

} // namespace psokiln::ui
