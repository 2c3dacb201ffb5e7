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

    void watch(const Path& path);
    /// The window's own writes are no news.
    void noteWritten(const Path& path);
    /// For while we write: nothing is reported until what this gives is dropped.
    std::shared_ptr<const void> pause() const { return m_pauses; }
    /// Since it was read or written here, whether or not changed() has said so yet.
    bool hasChanged(const Path& path) const;

Q_SIGNALS:
    void changed(const std::vector<psokiln::Path>& paths);

private:
    using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

    static std::optional<Stamp> stampOf(const Path& path);
    void compare();

    QFileSystemWatcher m_watcher;
    std::shared_ptr<const void> m_pauses = std::make_shared<int>();
    QTimer m_quiet;
    std::map<Path, std::optional<Stamp>> m_stamps; // As last reported.
    std::map<Path, std::optional<Stamp>> m_ours;   // As last read or written.
};

} // namespace psokiln::ui
