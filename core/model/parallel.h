#pragma once

#include "model/job.h"

namespace psokiln {

/// One for each core, or as many as PSOKILN_THREADS says.
unsigned threadCount();

/// Calls `work` for 0 up to `count` on every core, this thread among them, which also reports the progress.
/// `makeWork` is called once on each thread, so that each can have state of its own.
using IndexedWork = std::function<void(std::size_t index)>;
Result<> forEachInParallel(std::size_t count, std::string_view step, Job& job,
                           const std::function<IndexedWork()>& makeWork);

} // namespace psokiln
