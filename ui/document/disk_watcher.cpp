#include "ui/document/disk_watcher.h"

#include "ui/support/text.h"

namespace psokiln::ui {

DiskWatcher::DiskWatcher()
{
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(500);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_quiet, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_quiet, qOverload<>(&QTimer::start));
    connect(&m_quiet, &QTimer::timeout, this, &DiskWatcher::compare);
}

std::optional<DiskWatcher::Stamp> DiskWatcher::stampOf(const Path& path)
{
    std::error_code error;
    const Stamp stamp(std::filesystem::file_size(path, error), std::filesystem::last_write_time(path, error));
    return error ? std::nullopt : std::optional(stamp);
}

void DiskWatcher::watch(const Path& path)
{
    const Path absolute = absolutePath(path);
    m_stamps[absolute] = stampOf(absolute);
    m_ours.try_emplace(absolute, m_stamps[absolute]);
    // The folder tells of a file that is replaced, which ends the watch on the file itself.
    m_watcher.addPaths({pathText(absolute), pathText(absolute.parent_path())});
}

void DiskWatcher::noteWritten(const Path& path)
{
    const Path absolute = absolutePath(path);
    m_ours[absolute] = stampOf(absolute);
    if (m_stamps.contains(absolute))
        watch(absolute);
}

bool DiskWatcher::hasChanged(const Path& path) const
{
    const auto ours = m_ours.find(absolutePath(path));
    const auto now = stampOf(path);
    return ours != m_ours.end() && now && now != ours->second;
}

void DiskWatcher::compare()
{
    if (m_pauses.use_count() > 1) {
        m_quiet.start();
        return;
    }
    std::vector<Path> paths;
    for (const auto& [path, known] : m_stamps) {
        if (const auto now = stampOf(path); now && now != known) // One that is gone may be about to come back.
            paths.push_back(path);
    }
    for (const Path& path : paths)
        watch(path);
    if (!paths.empty())
        Q_EMIT changed(paths);
}

} // namespace psokiln::ui
