#pragma once

#include "model/archive.h"

/// Tags and measures, as they are shown and typed.
namespace psokiln {

constexpr double milliseconds(std::uint64_t microseconds)
{
    return static_cast<double>(microseconds) / 1000;
}

/// "1,024", "0xffffffffffffffff" or "2025-07-21 16:17". Times are in UTC.
std::string measureText(MeasureKind kind, std::uint64_t value);
/// The least and the greatest value that the text stands for: a day has many seconds.
std::optional<std::pair<std::uint64_t, std::uint64_t>> parseMeasure(MeasureKind kind, const std::string& text);

std::vector<std::string> tagsOf(const Pipeline& pipeline, TagKind kind);
bool hasTagsOf(const Archive& archive, TagKind kind);
/// "M_Rock", "M_Rock +2", or for a pipeline without a material its last shader's type. Often empty.
std::string materialLabel(const Pipeline& pipeline);

/// For each kind of tag and measure that the pipeline has: its label, and its values.
std::vector<std::pair<std::string_view, std::string>> describeAnnotations(const Pipeline& pipeline);

/// The measures that any of the archive's pipelines has.
std::vector<MeasureKind> measuresIn(const Archive& archive);
} // namespace psokiln
