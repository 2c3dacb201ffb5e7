#pragma once

#include "lint/lint.h"
#include "ui/widgets/field_tree_model.h"

#include <set>

namespace psokiln::ui {

/// What the inspector says of a selection. Any thread can work it out.
struct Inspection {
    Inspection(SnapshotPtr of, std::span<const PipelineIndex> pipelines);

    /// Lets the row's value be edited and reset, or says why it is locked. The value and its mark are the last cells.
    void offerEditing(FieldRow& row, const ListedField& listed) const;

    SnapshotPtr snapshot;
    PipelineIndex current;
    std::size_t count;
    bool areAuthored; ///< The recipe makes all of them from shader files.
    std::set<std::string> mixed;
    std::set<pso::FieldId> overridden; ///< The fields that any of them overrides.
    std::set<pso::FieldId> changed;    ///< Those in which any of them differs from its base.
    std::map<const Field*, std::string> locks;
    SharedFindings problems; ///< What lint finds in the current pipeline.
};

enum class FieldChoice : std::uint8_t { all, overrides };

/// Columns: field, value, and a mark for a problem, a lock, or an override that can be reset.
std::vector<FieldRow> inspectorRows(const Inspection& inspection, FieldChoice choice);

} // namespace psokiln::ui
