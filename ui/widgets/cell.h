#pragma once

#include "report/render.h"
#include "state/field_diff.h"
#include "ui/document/snapshot.h"

#include <QIcon>
#include <QVariant>

class QItemSelection;

namespace psokiln::ui {

/// What one cell of any table or tree shows.
struct Cell {
    /// `changed` is bold on a tint, and is for a value that differs from its base's or from what it should be.
    enum Style : std::uint8_t { plain = 0, dim = 1, changed = 2, italic = 4, link = 8, heading = 16 };
    static constexpr int barRole = Qt::UserRole; ///< A share from 0 to 1, drawn behind the text.

    static constexpr int exportRole = Qt::UserRole + 1;  ///< The exact number, or else the text in full.
    static constexpr int headingRole = Qt::UserRole + 2; ///< True in a row that only heads others.
    static constexpr int depthRole = Qt::UserRole + 3;

    QString text;
    int style = plain;
    QIcon icon;
    QString toolTip;                     ///< Plain text. Empty: the text itself, in case it is cut off.
    std::optional<std::uint64_t> number; ///< Sorts by this, and aligns right.
    std::optional<double> bar;
    std::optional<bool> isTicked; ///< Gives it a check box.
    int depth = 0;                ///< Indents it, in a table that shows a tree.

    static Cell count(std::uint64_t count);
    static Cell bytes(std::uint64_t bytes);
    static Cell status(Status status);
    static Cell pipeline(const Snapshot& snapshot, PipelineIndex pipeline);
    static Cell component(const Snapshot& snapshot, ComponentIndex component);

    static Cell value(const ColumnValue& value);

    /// A row for each: the field, and its value on each side.
    static std::vector<std::vector<Cell>> differences(std::span<const FieldPair> pairs);

    /// Adds a bar that shows its number's share of `greatest`.
    Cell withBar(std::uint64_t greatest) &&;
    QVariant data(int role) const;
};

/// A model in which a row may stand for others that are out of sight, as a closed heading does.
class ExportingModel {
public:
    virtual ~ExportingModel() = default;
    /// Adds the text of these columns to the row of headings, for all that the selected rows stand for. Without a
    /// selection, for every row.
    virtual void exportRows(const QItemSelection* selection, std::span<const int> columns, Rows& rows) const = 0;
};

/// Sorts `order` by the cell that `cellOf` gives for each of its items.
void sortByCell(std::vector<std::uint32_t>& order, Qt::SortOrder direction,
                const std::function<Cell(std::uint32_t)>& cellOf);

} // namespace psokiln::ui
