#pragma once

#include "integrity/explain.h"

#include <psokiln/pso/dump.h>

/// The file that an engine leaves when a pipeline does not load.
namespace psokiln {

struct EngineDump : pso::Dump {
    Path path;

    /// Where its archive would be. Only its own folder is looked in: the name comes from another machine.
    std::optional<Path> archiveBeside() const;
};

/// Tells by the extension whether a file is a dump.
bool isDumpPath(const Path& path);
Result<EngineDump> readDump(const Path& path);
/// Lists the dumps in an archive's folder that name the archive.
std::vector<Path> dumpsBeside(const Path& archive);

/// Without the archive, or if that lacks the pipeline, it goes by the manifest in the dump.
Result<Explanation> explain(const pso::Dump& dump, const Archive* archive);

} // namespace psokiln
