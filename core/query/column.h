#pragma once

#include "base/numbering.h"
#include "model/archive.h"

namespace psokiln {

struct ColumnValue {
    std::string text;  ///< The value as a query spells it. Empty if the pipeline has none.
    std::string label; ///< The value as people read it.
    std::optional<double> number;
    std::string_view queryPath; ///< Where another word than the column's name selects by it.
};

/// Anything that pipelines can be listed, sorted or grouped by: a field, an extra, a tag, a measure, a property, or a
/// group in summary.
struct Column {
    std::string name; ///< Its spelling in queries and on the command line.
    std::string title;
    const Field* field = nullptr;
    /// Quick. Pipelines with one key have one value, so a million of them need only a few of those.
    std::function<std::uint64_t(const Pipeline&)> keyOf;
    std::function<ColumnValue(const Archive&, const Pipeline&)> valueOf;
    std::vector<std::string> choices; ///< Every text that it can have, where those are few and fixed.
    bool isUnique = false;            ///< No two pipelines have the same value, so none is worth remembering.
};

/// Works out each distinct value of a column once. For one thread.
class ColumnReader {
public:
    ColumnReader(const Archive& archive, Column column) : m_archive(&archive), m_column(std::move(column)) {}

    /// The value lasts until the next call.
    const ColumnValue& operator()(const Pipeline& pipeline)
    {
        const auto [entry, isNew] = m_values.try_emplace(m_column.isUnique ? 0 : m_column.keyOf(pipeline));
        if (isNew || m_column.isUnique)
            entry->second = m_column.valueOf(*m_archive, pipeline);
        return entry->second;
    }

private:
    const Archive* m_archive;
    Column m_column;
    std::unordered_map<std::uint64_t, ColumnValue> m_values;
};

/// The end of a path will do where that is unique, and an extra needs no "extra.".
Result<Column> findColumn(const Archive& archive, std::string_view name);
/// A shader variant's keywords or a pipeline's defines, with spaces between.
const Column& keywordsColumn();
/// Those that are worked out, and are no field, extra, tag or measure.
std::span<const Column> propertyColumns();
/// The names of all for which the archive has a value.
std::vector<std::string> columnNamesOf(const Archive& archive);

/// What its artists know a pipeline by: its material, or else its shader.
Column ownerColumn(const Archive& archive);
/// The nearest that the archive has to a pass of that: the shader's pass, the shader type, or else the targets.
Column passColumn(const Archive& archive);
/// The owner, with its pass where the archive numbers those.
Column headingColumn(const Archive& archive);

/// Pipelines by their values in one column.
struct Partition {
    Partition() = default;
    Partition(const Archive& archive, const Column& column, std::span<const PipelineIndex> pipelines);

    std::vector<ColumnValue> values;    ///< Ascending, with "no value" last.
    Buckets members;                    ///< The pipelines that have each value.
    std::vector<std::uint32_t> numbers; ///< Which of the values each of the given pipelines has.
};

/// Pipelines with one value keep their order.
void sortByColumn(const Archive& archive, const Column& column, bool isDescending,
                  std::vector<PipelineIndex>& pipelines);

} // namespace psokiln
