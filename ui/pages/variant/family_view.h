#pragma once

#include "ui/document/document.h"
#include "ui/widgets/item_view.h"

namespace psokiln::ui {

/// A base with its variants as a tree. For a pipeline that has none: the others that could be derived from it.
class FamilyView : public TableView {
    Q_OBJECT

public:
    explicit FamilyView(Document& document);

    void showFamilyOf(PipelineIndex pipeline);
    /// From the top of the tree down.
    const std::vector<PipelineIndex>& members() const { return m_members; }

Q_SIGNALS:
    void listed();

private:
    Cell cellOf(const Snapshot& snapshot, PipelineIndex pipeline, int column) const;

    Document& m_document;
    std::weak_ptr<const Snapshot> m_listed;
    std::vector<PipelineIndex> m_members;
    Calculation m_listing{this};
};

} // namespace psokiln::ui
