#pragma once

#include "ui/document/document.h"
#include "ui/support/calculation.h"

#include <QWidget>

namespace psokiln::ui {

/// A pane that follows its document, and does no work while it is hidden.
class Page : public QWidget {
public:
    explicit Page(Document& document);

protected:
    virtual void showArchive() {}
    virtual void showSelection() {} ///< Also called after showArchive().

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;
    Selection& selection() const { return m_document.selection(); }

    Document& m_document;
    Calculation m_calculation{this}; ///< A change to the document abandons it.

private:
    void catchUp();

    bool m_archiveIsStale = true;
    bool m_selectionIsStale = true;
};

} // namespace psokiln::ui
