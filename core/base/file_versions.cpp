#include "base/file_versions.h"

#include "base/lists.h"

#include <QDateTime>
#include <QFileInfo>

#include <algorithm>

#ifdef Q_OS_LINUX
#include <sys/stat.h>
#endif

namespace psokiln {

std::optional<FileStamp> FileStamp::of(const Path& path)
{
    using namespace std::chrono;
#ifdef Q_OS_LINUX
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    return FileStamp{static_cast<std::uint64_t>(status.st_size),
                     sys_seconds(seconds(status.st_mtim.tv_sec)) + nanoseconds(status.st_mtim.tv_nsec), status.st_ino};
#else
    const QFileInfo info(path);
    if (!info.isFile())
        return std::nullopt;
    return FileStamp{static_cast<std::uint64_t>(info.size()),
                     sys_seconds() + milliseconds(info.lastModified().toMSecsSinceEpoch())};
#endif
}

bool FileVersion::wasReplaced() const
{
    const auto now = FileStamp::of(path);
    return now && now != stamp;
}

void FileVersions::replace(const FileVersion& file)
{
    for (auto& [path, known] : m_files) {
        if (isSameFile(path, file.path))
            known.stamp = file.stamp;
    }
    add(file);
}

const FileVersion* FileVersions::find(const Path& path) const
{
    const auto found = std::ranges::find_if(m_files, [&](const auto& entry) { return isSameFile(entry.first, path); });
    return found == m_files.end() ? nullptr : &found->second;
}

std::vector<FileVersion> FileVersions::all() const
{
    return mapped(m_files, [](const auto& entry) { return entry.second; });
}

} // namespace psokiln
