#pragma once

#include "ui/document/document.h"
#include "ui/support/calculation.h"

#include <QLineEdit>

class QStringListModel;

namespace psokiln::ui {

/// Takes a query, and completes its fields and values from the document.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchBox(Document& document);

Q_SIGNALS:
    /// The user is done, and wants the list: Enter was pressed, or Down with no completions to go through.
    void left();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void offerCompletions();

    Document& m_document;
    QStringListModel* m_offers;
    Calculation m_completing{this};
};

} // namespace psokiln::ui
