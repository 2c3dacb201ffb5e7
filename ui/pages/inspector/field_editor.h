#pragma once

#include "ui/document/document.h"
#include "ui/widgets/field_tree_view.h"

namespace psokiln::ui {

/// Rows of state whose values can be set and reset, and whose links select components.
class FieldEditor : public FieldTreeView {
public:
    using EachEdit = std::function<Result<>(RecipeEditor&, const std::string& name)>;

    /// `edited` gives the pipelines that an edit applies to.
    FieldEditor(Document& document, std::function<std::vector<PipelineIndex>()> edited, const QStringList& headers,
                std::initializer_list<int> widths);

    /// The rows were made from this snapshot.
    void present(const SnapshotPtr& snapshot, std::vector<FieldRow> rows, Api api);
    /// Also drops any open editor, so call it before showing other pipelines.
    void clear();
    /// One undo step for all the pipelines, which is refused whole.
    void editEach(const QString& text, EachEdit edit, std::string mergeKey = {});

private:
    void handleClick(const QModelIndex& index);
    void setField(const Field* field, const QString& value);

    Document& m_document;
    std::function<std::vector<PipelineIndex>()> m_edited;
    std::weak_ptr<const Snapshot> m_shown;
    int m_gesture = 0; // Counts opened editors, so that each is one undo step.
};

} // namespace psokiln::ui
