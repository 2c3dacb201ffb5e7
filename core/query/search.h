#pragma once

#include "query/column.h"
#include "query/query_words.h"

/// A search box is more forgiving than a query, as it has one archive to go by.
namespace psokiln {

/// The query that was meant. A word that is in no name is looked for in all text, and an extra needs no "extra.".
std::string queryForSearch(const Archive& archive, std::string_view typed);

/// What was typed, with its last word finished in each way that the archive allows: by a field, or by a value.
std::vector<std::string> completeSearch(const Archive& archive, std::string_view typed, std::size_t most);

/// The word that selects the pipelines with this value. Nothing if there is none.
std::optional<QueryWord> wordSelecting(const Column& column, const ColumnValue& value);

} // namespace psokiln
