#pragma once

#include "ui/document/document.h"
#include "ui/document/sample.h"
#include "ui/support/tasks.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;
class QTabWidget;

namespace psokiln::ui {

class Banner;
class DocumentView;
class Menus;
class OpeningPane;
class StartPage;

/// A tab for each document, or the start page.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    /// Opens all the paths as one document.
    void open(const std::vector<Path>& paths, const std::function<void(DocumentView&)>& then = {});
    /// Each as what it is: an archive, a recipe, a file that names what is in the others, a log, an engine's dump, a
    /// game's project, a shader for a new project, or a mesh or an image for the preview.
    void openEach(std::vector<Path> paths);
    void newProject(const std::vector<Path>& shaders, const std::function<void(DocumentView&)>& then = {});
    /// Opens the tabs that were open when the window was last closed.
    void restoreTabs();
    void openSample(SampleKind kind);
    bool closeDocument(int index);

    DocumentView* currentView() const; ///< Null on the start page.
    QTabWidget& documents() const { return *m_documents; }
    Banner& banner() const { return *m_banner; }
    Tasks& tasks() { return m_tasks; }

    static QStringList recentFiles();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    DocumentView& viewAt(int index) const;
    /// With its archive, if that lies beside it or is the current document.
    void openDump(const Path& path);
    /// For when no document is open. `file` is empty if the log was dropped as text.
    void openLogAlone(const std::function<Result<EngineLog>(Job&)>& read, const Path& file);
    void buildStatusBar();
    void buildView(const Document::Opened& opened, const std::function<void(std::unique_ptr<DocumentView>)>& take);
    void add(DocumentView* view);
    void remove(DocumentView& view);
    void remember(const Path& path);
    void refresh();

    Tasks m_tasks{this};
    QTabWidget* m_documents;
    Menus* m_menus;
    StartPage* m_start;
    QStackedWidget* m_stack;
    OpeningPane* m_firstRows;
    Banner* m_banner;
    QLabel* m_summary;
    QLabel* m_fileState;
    std::vector<std::vector<Path>> m_opening;
};

} // namespace psokiln::ui
