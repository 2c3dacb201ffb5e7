#pragma once

#include "model/files.h"

#include <QFileSystemWatcher>
#include <QTimer>

#include <map>

namespace psokiln::ui {

/// Notices when another program changes files, once it has been quiet for a moment.
class DiskWatcher : public QObject {
    Q_OBJECT

public:
    DiskWatcher();

    /// Takes the file as it is now, so that the window's own writes are no news.
    void watch(const Path& path);
    bool watches(const Path& path) const { return m_stamps.contains(absolutePath(path)); }

Q_SIGNALS:
    void changed(const std::vector<psokiln::Path>& paths);

private:
    using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

    static std::optional<Stamp> stampOf(const Path& path);
    void compare();

    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
    std::map<Path, std::optional<Stamp>> m_stamps;
};

} // namespace psokiln::ui
