#pragma once

#include "query/column.h"

#include <QVariantMap>

namespace psokiln::ui {

/// The columns of the list of pipelines, and what it is grouped and sorted by.
struct ListLayout {
    std::vector<Column> columns; ///< These follow the pipeline's own columns.
    /// Grouping by "base" puts variants under their bases. Any other column puts pipelines under headings.
    std::optional<Column> grouping;
    std::optional<Column> sorting;
    bool isDescending = false;
    bool hasPictures = false;

    /// What tells the archive's pipelines apart, judged by a sample of them.
    static ListLayout suitedTo(const Archive& archive);

    bool groupsByBase() const { return grouping && grouping->name == "base"; }

    QVariantMap saved() const;
    /// Passes over columns that the archive no longer has.
    static ListLayout restored(const Archive& archive, const QVariantMap& saved);
};

} // namespace psokiln::ui
