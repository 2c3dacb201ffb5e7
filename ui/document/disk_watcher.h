#pragma once

#include "base/file_versions.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace psokiln::ui {

/// Says when files may have changed, once the disk has been quiet for a moment.
class DiskWatcher : public QObject {
    Q_OBJECT

public:
    DiskWatcher();

    /// A file that is new to it may have changed already, so that counts as activity too.
    void watch(const FileVersions& files);
    /// Nothing is reported until what this gives is dropped.
    std::shared_ptr<const void> pause() const { return m_pauses; }

Q_SIGNALS:
    void changed();

private:
    void noteActivity();
    void announce();

    QFileSystemWatcher m_watcher;
    std::shared_ptr<const void> m_pauses = std::make_shared<int>();
    QTimer m_quiet;
    QTimer m_briefly; // An artist is waiting to see a saved source, which is written in one go, unlike a build.
    std::vector<FileVersion> m_files;
    QStringList m_paths;
};

} // namespace psokiln::ui
