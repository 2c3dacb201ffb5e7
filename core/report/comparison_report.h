#pragma once

#include "bake/merge.h"
#include "compare/archive_diff.h"
#include "compare/grouped_diff.h"
#include "compare/nearest.h"

/// Reports that concern more than one archive, as for json_report.h and text_report.h.
namespace psokiln::json {

std::string diff(const Archive& from, const Archive& to, const ArchiveDiff& diff);
std::string nearest(const Archive& shipped, std::span<const Neighbour> neighbours);
std::string coverage(const Archive& shipped, const Archive& capture, const Coverage& coverage);
/// `baked` is null if nothing was written.
std::string merger(const MergeCounts& merger, const BakeReport* baked);
std::string pruning(const Pruning& pruning, const BakeReport* baked);

} // namespace psokiln::json

namespace psokiln::text {

/// "2 added, 1 changed, 58 unchanged. A patch has to carry 4.1 KiB."
std::string summary(const ArchiveDiff& diff);
/// Counts as changed the pipelines that the groups pair.
std::string summary(const ArchiveDiff& diff, std::span<const DiffGroup> groups);
std::string summary(const Coverage& coverage);
std::string summary(const MergeCounts& merger);
std::string summary(const Pruning& pruning);
/// "raster.cull: back -> none, and 2 more".
std::string summary(std::span<const FieldPair> fields);

std::string diff(const Archive& from, const Archive& to, const ArchiveDiff& diff);
std::string nearest(const Archive& shipped, std::span<const Neighbour> neighbours);
std::string coverage(const Archive& shipped, const Archive& capture, const Coverage& coverage);

} // namespace psokiln::text
