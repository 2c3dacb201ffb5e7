#pragma once

#include <QWidget>

class QListWidget;

namespace psokiln::ui {

/// What the window shows while no document is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(QAction* create, QAction* open, QAction* record, QAction* sample, QAction* damagedSample);

    void setRecentFiles(const QStringList& paths);

Q_SIGNALS:
    void recentFileChosen(const QString& path);

private:
    QListWidget* m_recent;
    QWidget* m_recentBox;
};

} // namespace psokiln::ui
