#pragma once

#include "ui/document/document.h"
#include "ui/pages/builds/build_comparison.h"

#include <QWidget>

namespace psokiln::ui {

class ShaderDiff;
class TableView;

/// What changed between two builds: by shader or material, then by pipeline, then by field and line of code.
class ChangesView : public QWidget {
public:
    explicit ChangesView(Document& document);

    void present(const BuildComparisonPtr& comparison);

private:
    void showGroup(std::size_t index);
    void showFields(const DiffGroup::Pair& pair);

    Document& m_document;
    TableView* m_groups;
    TableView* m_pairs;
    TableView* m_fields;
    ShaderDiff* m_code;
    BuildComparisonPtr m_comparison;
    const DiffGroup* m_group = nullptr;
};

} // namespace psokiln::ui
