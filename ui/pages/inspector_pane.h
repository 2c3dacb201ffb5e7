#pragma once

#include "ui/pages/page.h"

class QLabel;

namespace psokiln::ui {

class FieldTreeView;

/// Every field of the current pipeline, and how many pipelines share each component.
class InspectorPane : public Page {
public:
    explicit InspectorPane(Document& document);

protected:
    void showSelection() override;

private:
    QLabel* m_title;
    QLabel* m_summary;
    QLabel* m_base;
    FieldTreeView* m_fields;
};

} // namespace psokiln::ui
