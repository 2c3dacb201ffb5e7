#pragma once

#include "compare/driver_caches.h"
#include "device/replay.h"

/// Reports on replays, and on drivers' caches.
namespace psokiln {

namespace text {
/// "Created 120 of 121 pipelines on …, with 80 compiles in 1.2 s."
std::string replayInBrief(const Replay& replay);
std::string replay(const Archive& archive, const Replay& replay);
/// Empty if the archive has none.
std::string caches(const Archive& archive);
} // namespace text

namespace json {
std::string replay(const Archive& archive, const Replay& replay);
std::string diff(const CacheComparison& comparison);
} // namespace json

namespace csv {
std::string replay(const Archive& archive, const Replay& replay);
std::string caches(const Archive& archive);
std::string diff(const CacheComparison& comparison);
} // namespace csv

} // namespace psokiln
