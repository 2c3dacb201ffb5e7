#pragma once

#include "ui/document/live_session.h"
#include "ui/pages/actions.h"

#include <QWidget>

class QDockWidget;
class QMainWindow;
class QPlainTextEdit;
class QTabWidget;

namespace psokiln::ui {

class Banner;
class BuildsPage;
class CausesPage;
class MaterialPane;
class MissesPage;
class PipelinePane;

/// One tab of the window: a document's pages, with its list, inspector, problems and log docked around them.
class DocumentView : public QWidget {
    Q_OBJECT

public:
    enum class PageId : std::uint8_t { overview, variant, sharing, integrity, causes, builds, shader, timeline };
    enum class DockId : std::uint8_t { pipelines, inspector, problems, log };

    DocumentView(const Document::Opened& opened, const Actions& actions);
    ~DocumentView() override;

    /// Building all at once would hold up the window. Call it until it gives false, and only then use the view.
    bool buildNextPage();

    Document& document() { return *m_document; }
    PipelinePane& pipelines() { return *m_pipelines; }
    Banner& banner() { return *m_banner; }
    /// The list, the pages and the inspector.
    std::array<QWidget*, 3> panes() const;

    /// Saves the report of the page that is in front.
    void saveReport();
    PageId currentPage() const;
    void showPage(PageId page);
    void showDock(DockId dock);
    void toggleDock(DockId dock);
    bool isDockOpen(DockId dock) const;
    void resetDocks();
    /// Goes to the first finding, and selects a pipeline that it stops.
    void showWhatIsWrong();
    void compareWithArchive();
    CausesPage& showCausesPage();
    MissesPage& showMissesPage();
    /// Also shows the Variant page, where it is drawn.
    MaterialPane& showMaterial();

    /// Shows the recording as it grows, with the controls for its game, until it ends.
    void followRecording(std::shared_ptr<live::Recorder> recorder, live::Request earlierEdits);
    bool isLive() const { return m_session; }

    void saveLayout() const;

Q_SIGNALS:
    void featuresWanted(const psokiln::PipelineEntry& earlier, const psokiln::PipelineEntry& entry);
    void openingWanted(const psokiln::Path& path);
    void docksChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void addDock(DockId dock, const QString& title, QWidget* content);
    /// Without any, there is no list and no inspector, and there are few pages.
    bool holdsPipelines() const { return m_document->archive().holdsPipelines(); }
    bool hasPage(PageId page) const;
    void showItsPages();
    void buildInspector();
    void sizeDocks();
    void log(const QString& text);
    void announceFindings();
    BuildsPage& showBuildsPage();

    std::unique_ptr<Document> m_document;
    const Actions& m_actions;
    Path m_recipeBeside;
    Banner* m_banner;
    QMainWindow* m_frame;
    PipelinePane* m_pipelines;
    QTabWidget* m_pages;
    QTabWidget* m_inspector = nullptr;
    MaterialPane* m_material = nullptr;
    QPlainTextEdit* m_log;
    QPointer<LiveSession> m_session;
    pso::EnumArray<DockId, QDockWidget*, 4> m_docks{};
    QList<QDockWidget*> m_putAway; // The floating docks, while another tab is in front.
    bool m_hasBeenShown = false;
};

} // namespace psokiln::ui
