#pragma once

#include "query/column.h"
#include "shader/read/instruction_counts.h"

namespace psokiln {

/// The text of a count that a stage has, but that cannot be had here.
inline constexpr std::string_view unknownCount = "unknown";

/// Nothing if the stage has no bytecode that can be counted.
std::optional<InstructionCounts> bytecodeCountsOf(const Archive& archive, const Pipeline& pipeline, Stage stage);

/// Each stage's instructions and texture samples. Instructions are those of machine code where the archive has that.
std::span<const Column> countColumns();
/// "ps.samples" will do for "stage.ps.samples". Null if there is none of that name.
const Column* findCountColumn(std::string_view name);

} // namespace psokiln
