#include "ui/document/disk_watcher.h"

namespace psokiln::ui {

DiskWatcher::DiskWatcher()
{
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(500);
    m_briefly.setSingleShot(true);
    m_briefly.setInterval(20);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &DiskWatcher::noteActivity);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &DiskWatcher::noteActivity);
    connect(&m_quiet, &QTimer::timeout, this, &DiskWatcher::announce);
    connect(&m_briefly, &QTimer::timeout, this, [this] {
        const auto isCurrentOrSaved = [](const FileVersion& file) {
            return file.isCurrent() ||
                   (file.kind == FileKind::other && FileStamp::of(file.path).value_or(FileStamp()).size > 0);
        };
        if (std::ranges::all_of(m_files, isCurrentOrSaved))
            announce();
    });
}

void DiskWatcher::noteActivity()
{
    m_quiet.start();
    m_briefly.start();
}

void DiskWatcher::announce()
{
    if (m_pauses.use_count() > 1) {
        m_quiet.start();
        return;
    }
    if (!m_paths.isEmpty())
        m_watcher.addPaths(m_paths); // Replacing a file ends the watch on it, and only its folder tells of that.
    Q_EMIT changed();
}

void DiskWatcher::watch(const FileVersions& files)
{
    QStringList paths;
    m_files = files.all();
    for (const FileVersion& file : m_files)
        paths << pathText(file.path) << pathText(file.path.parent_path());
    paths.removeDuplicates();
    if (std::exchange(m_paths, paths) != paths)
        noteActivity();
}

} // namespace psokiln::ui
