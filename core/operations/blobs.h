#pragma once

#include "integrity/explain.h"
#include "recipe/project.h"
#include "report/report.h"

/// A pipeline as an engine holds it: a manifest, and a blob for each slot.
namespace psokiln::operations {

struct BlobOptions {
    std::string pipeline;
    Path folder;
};

/// Writes the blobs as loose files.
Result<Report> extract(const Project& project, const BlobOptions& options, Job& job);

struct Explained {
    Report report;
    Explanation explanation; ///< The window shows its bytes too.
};

/// Says why the blobs in the folder do not load.
Result<Explained> explain(const Project& project, const BlobOptions& options);

struct DumpOptions {
    Path dump;
    Path archive;         ///< If it is empty, the archive is looked for beside the dump.
    std::string pipeline; ///< If given, the dump has to be of this pipeline.
};

/// The same from an engine's dump.
Result<Explained> explain(const DumpOptions& options, Job& job);

/// "1,204 B, CRC 1f2e3d4c", or "nothing".
std::string describe(const pso::SlotRecord& record);

} // namespace psokiln::operations
