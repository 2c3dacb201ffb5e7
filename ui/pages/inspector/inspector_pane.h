#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/inspector/inspector_rows.h"
#include "ui/pages/page.h"

class QCheckBox;
class QLabel;

namespace psokiln::ui {

class Banner;
class FieldEditor;

/// Every field of the selection, to read and to edit.
class InspectorPane : public Page {
public:
    InspectorPane(Document& document, const Actions& actions);

protected:
    void showSelection() override;

private:
    void describe(const Pipeline& pipeline);
    void showRows();
    void showProblems();

    QLabel* m_title;
    QLabel* m_summary;
    QLabel* m_base;
    QWidget* m_stages;
    Banner* m_problem;
    QCheckBox* m_overridesOnly;
    QToolButton* m_editShaders;
    FieldEditor* m_fields;
    std::optional<Inspection> m_inspection;
    // The first name and the size of the selection that an open editor belongs to.
    std::pair<std::string, std::size_t> m_shown;
};

} // namespace psokiln::ui
