#pragma once

#include "query/column.h"

#include <set>

/// What several pipelines have in common, worked out once for each distinct group.
namespace psokiln {

/// The paths of the fields and extras whose values are not the same in all of them, in the order that they are shown.
std::vector<std::string> differingPaths(const Archive& archive, std::span<const PipelineIndex> pipelines);

/// The same as columns. A vertex layout that differs in many fields is one, and what follows from keywords is left out.
std::vector<Column> differingColumns(const Archive& archive, std::span<const PipelineIndex> pipelines);

/// The fields in which any variant among them differs from its base.
std::set<pso::FieldId> fieldsChangedFromBases(const Archive& archive, std::span<const PipelineIndex> pipelines);

/// The derivable fields that cannot be set in all of them, each with a pipeline that is in the way and the reason.
std::map<const Field*, std::string> locksOn(const Archive& archive, std::span<const PipelineIndex> pipelines);

/// Why a pipeline can have no variant. Empty if it can.
std::string whyNoVariant(const Archive& archive, const Pipeline& pipeline);

} // namespace psokiln
