#pragma once

#include "report/table.h"
#include "state/field_diff.h"

/// Fields and their differences, as cells.
namespace psokiln {

Json textOrNull(std::string text);

/// A dynamic field gives "dynamic", never its placeholder. An absent one gives null.
Json valueJson(const ListedField& listed);

/// A list of objects with `path`, `from` and `to`.
Json differencesJson(std::span<const FieldPair> differences);
/// The same for CSV, as a list of "raster.cull: back -> none".
Json differencesCsv(std::span<const FieldPair> differences);
/// The same for people, on a line each.
std::string differenceLines(std::span<const FieldPair> differences);

} // namespace psokiln
