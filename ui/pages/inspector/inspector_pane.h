#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/inspector/inspector_rows.h"
#include "ui/pages/page.h"

class QCheckBox;
class QLabel;

namespace psokiln::ui {

class Banner;
class FieldTreeView;

/// Every field of the selection, and the one place to edit them.
class InspectorPane : public Page {
public:
    InspectorPane(Document& document, const Actions& actions);

protected:
    void showSelection() override;

private:
    void describe(const Pipeline& pipeline);
    void showRows();
    void showProblems();
    void handleClick(const QModelIndex& index);
    /// One undo step for the whole selection, which is refused whole.
    void editEach(const QString& text, std::function<Result<>(RecipeEditor&, const std::string& name)> edit,
                  std::string mergeKey = {});
    void setField(const Field* field, const QString& value);

    QLabel* m_title;
    QLabel* m_summary;
    QLabel* m_base;
    QWidget* m_stages;
    Banner* m_problem;
    QCheckBox* m_overridesOnly;
    QToolButton* m_editShaders;
    FieldTreeView* m_fields;
    std::optional<Inspection> m_inspection;
    std::pair<std::string, std::size_t>
        m_shown;       // The first name and the size of the selection that an editor belongs to.
    int m_gesture = 0; // Counts opened editors, so that each is one undo step.
};

} // namespace psokiln::ui
