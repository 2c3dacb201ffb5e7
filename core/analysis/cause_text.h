#pragma once

#include "analysis/causes.h"
#include "analysis/keywords.h"
#include "query/column.h"

/// Causes in an artist's words.
namespace psokiln {

/// "Keyword FOG_LINEAR", "Cull", or "Vertex layout".
std::string titleOfAxis(std::string_view axis);
/// Says how to make the axis multiply fewer pipelines.
std::string_view adviceOn(std::string_view axis, const Archive& archive);
/// The same, with what is known of a keyword's effect on the code.
std::string adviceOn(const Cause& cause, const Archive& archive, std::span<const KeywordUse> keywords);
/// "WET" for "keyword=WET". Empty for any other axis.
std::string keywordOfAxis(std::string_view axis);

/// Describes the cause's most used values. No two have one label.
std::vector<ColumnValue> describeValues(const Archive& archive, const Cause& cause, std::size_t most);

/// "57 of 395 (14 %)".
std::string describeSaving(std::uint64_t saves, std::uint64_t total);

} // namespace psokiln
