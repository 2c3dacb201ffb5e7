#pragma once

#include "state/field_diff.h"
#include "ui/widgets/field_tree_model.h"

/// Rows of state. They come from walking the field table.
namespace psokiln::ui {

/// Collects rows, and opens a group or a section whenever a field belongs to a new one.
class RowList {
public:
    using DecorateGroup = std::function<void(FieldRow& heading)>;
    using DecorateSection = std::function<void(FieldRow& heading, const ListedField& first)>;

    RowList(DecorateGroup group, DecorateSection section) : m_group(std::move(group)), m_section(std::move(section)) {}

    FieldRow& add(const ListedField& listed);
    void append(FieldRow row) { m_rows.push_back(std::move(row)); }
    std::vector<FieldRow> take() { return std::move(m_rows); }

private:
    DecorateGroup m_group;
    DecorateSection m_section;
    std::vector<FieldRow> m_rows;
    QString m_lastGroup;
    QString m_lastSection;
};

Cell valueCell(const Archive& archive, const Pipeline& pipeline, const ListedField& listed);

/// The field, and its value in each of two pipelines.
std::vector<Cell> differenceCells(const Archive& fromArchive, const Pipeline& from, const Archive& toArchive,
                                  const Pipeline& to, const FieldPair& pair);

} // namespace psokiln::ui
