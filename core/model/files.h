#pragma once

#include "model/job.h"

#include <filesystem>

namespace psokiln {

using Path = std::filesystem::path;

/// All text in the core is UTF-8, paths included.
Path toPath(std::string_view utf8);
std::string toUtf8(const Path& path);
std::string fileName(const Path& path);

Path absolutePath(const Path& path);
bool isSameFile(const Path& a, const Path& b);

enum class Access : std::uint8_t {
    copy, ///< Safe against a build that replaces or shortens the file while it is open.
    map,  ///< Faster, for programs that finish soon.
};

Result<SharedBytes> readFile(const Path& path, Access access = Access::copy);
/// While it copies, `watch` is shown the start of the file each time that has grown by a good part.
Result<SharedBytes> readFile(const Path& path, Access access, Job& job,
                             const std::function<void(const SharedBytes& start)>& watch = {});

/// Text in UTF-8, or in whichever Unicode encoding its byte order mark names, as UTF-8.
std::optional<std::string> decodeText(Bytes bytes);

std::uint64_t totalSize(std::span<const SharedBytes> pieces);

/// Writes a StagedFile, hands `verify` what the disk now holds, and only then commits it.
/// If anything fails or the job is cancelled, `path` is as it was.
Result<> replaceFile(const Path& path, std::span<const SharedBytes> pieces, Job& job,
                     const std::function<Result<>(const SharedBytes& written)>& verify = {});

Result<> replaceFile(const Path& path, Bytes content);

} // namespace psokiln
