#pragma once

#include "ui/document/document.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// The selected pipelines, with a column for each field in which they differ.
class SelectionTable : public TableView {
    Q_OBJECT

public:
    explicit SelectionTable(Document& document);

    void compare();

Q_SIGNALS:
    void compared(std::size_t differingFields);

private:
    Document& m_document;
    Calculation m_comparing{this};
};

} // namespace psokiln::ui
