#pragma once

#include "live/recorder.h"
#include "live/wishes.h"
#include "operations/hitches.h"

namespace psokiln::operations {

/// The edits that a recipe, or a rebaked recording, has for the next run. Fails if it has none.
Result<live::Request> editsToApply(const Path& path, Job& job);

struct RecordOptions {
    live::RecordOptions recorder;
    Path edits; ///< May be empty.
    HitchOptions hitches;
    /// Asked now and then. Otherwise the recording ends only with the program.
    std::function<bool()> isStopped;
};

/// Records a program until it ends, and reports its hitches.
Result<Report> record(const RecordOptions& options, Job& job);

} // namespace psokiln::operations
