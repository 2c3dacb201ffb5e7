#pragma once

#include "base/path.h"

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace psokiln {

/// A job may replace one of its inputs only with an archive for an archive, or a recipe for a recipe.
enum class FileKind : std::uint8_t {
    archive,
    recipe,
    companion, ///< Read as a part of an archive, as a database's log is. It need not exist.
    other,
};

/// Tells one version of a file from another without reading it.
struct FileStamp {
    std::uint64_t size = 0;
    std::chrono::sys_time<std::chrono::nanoseconds> modified;
    std::uint64_t inode = 0; ///< Differs for a file that was renamed into place with the same size and time.

    /// Nothing if there is no such file. Take it before reading, so that a change during the read shows.
    static std::optional<FileStamp> of(const Path& path);
    bool operator==(const FileStamp&) const = default;
};

/// A file as it was when it was read or written.
struct FileVersion {
    Path path;
    FileKind kind = FileKind::other;
    std::optional<FileStamp> stamp;

    static FileVersion current(const Path& path, FileKind kind)
    {
        return {absolutePath(path), kind, FileStamp::of(path)};
    }
    bool isCurrent() const { return stamp == FileStamp::of(path); }
    /// True if there is another version on disk, which writing to the path would destroy.
    bool wasReplaced() const;
};

/// One version for each of some files.
class FileVersions {
public:
    /// A file that is here already keeps its version.
    void add(const FileVersion& file) { m_files.try_emplace(file.path, file); }
    void add(const FileVersions& files) { m_files.insert(files.m_files.begin(), files.m_files.end()); }

    void replace(const FileVersion& file);

    /// Under any of its names, links included. Null if it is not here.
    const FileVersion* find(const Path& path) const;
    /// Lists the files in the order of their paths.
    std::vector<FileVersion> all() const;

private:
    std::map<Path, FileVersion> m_files;
};

} // namespace psokiln
