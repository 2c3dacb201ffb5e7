#pragma once

#include "formats/format.h"

/// Captures that are a folder: of archives, or of one file for each record.
namespace psokiln {

/// True for a file that means something only with the others of its folder.
bool isLooseRecord(const Path& path);

/// Replaces each folder with the archives in it, in the order of their names. A folder of loose records stays, and
/// takes the place of any of its records. Fails if a folder has neither.
Result<std::vector<Path>> expandFolders(std::span<const Path> paths);

/// A note for each archive that expandFolders() passes over because it is empty.
std::vector<Finding> emptyArchivesIn(std::span<const Path> paths);

/// Which of some files to open together: each alone, unless one only adds to the others of its format, as names do.
std::vector<std::vector<Path>> setsAmong(std::span<const Path> paths);

/// The loose records of a folder, as one file of their format. They are its companions, and the job's inputs.
Result<SourceFile> readLooseRecords(const Path& folder, Job& job);

} // namespace psokiln
