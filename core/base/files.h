#pragma once

#include "base/bytes.h"
#include "base/job.h"
#include "base/system.h"

namespace psokiln {

enum class Access : std::uint8_t {
    copy, ///< Safe against a build that replaces or shortens the file while it is open.
    map,  ///< Faster, for programs that finish soon.
};

/// For the inputs of a job that may write over one. Windows cannot replace a mapped file.
inline constexpr Access mapIfReplaceable = isWindows ? Access::copy : Access::map;

Result<SharedBytes> readFile(const Path& path, Access access = Access::copy);
/// While it copies a large file, `onStart` is given the first few mebibytes.
Result<SharedBytes> readFile(const Path& path, Access access, Job& job,
                             const std::function<void(const SharedBytes& start)>& onStart = {});

/// Lists a folder's entries in the order of their names.
Result<std::vector<Path>> listFolder(const Path& folder);

std::uint64_t totalSize(std::span<const SharedBytes> pieces);
SharedBytes concatenated(std::span<const SharedBytes> pieces);

} // namespace psokiln
