#include "ui/shell/main_window.h"

#include "base/program.h"
#include "base/system.h"
#include "base/wording.h"
#include "formats/folders.h"
#include "operations/info.h"
#include "recipe/new_pipeline.h"
#include "ui/document/view_settings.h"
#include "ui/pages/builds/misses_page.h"
#include "ui/pages/causes/causes_page.h"
#include "ui/pages/integrity/explain_dialog.h"
#include "ui/pages/preview/material_pane.h"
#include "ui/shell/commands/file_commands.h"
#include "ui/shell/commands/gpu_commands.h"
#include "ui/shell/commands/pipeline_commands.h"
#include "ui/shell/commands/reload_commands.h"
#include "ui/shell/dialogs/log_window.h"
#include "ui/shell/dialogs/pipeline_dialog.h"
#include "ui/shell/menus.h"
#include "ui/shell/opening_pane.h"
#include "ui/shell/recovery_banner.h"
#include "ui/shell/start_page.h"
#include "ui/support/calculation.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/banner.h"

#include <QApplication>
#include <QCloseEvent>
#include <QLabel>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>
#include <QToolButton>

namespace psokiln::ui {
namespace {

constexpr auto recentKey = "recentFiles";
constexpr auto geometryKey = "layout/window";

/// A folder that has archives of its own is opened instead, and the project is then found around those.
bool isGameProject(const Path& path)
{
    return isFolder(path) && engineProjectAround(path) && !expandFolders({&path, 1});
}

bool isLog(const Path& path)
{
    return extensionOf(path) == ".log" || extensionOf(path) == ".txt";
}

/// Laying out a large document is enough for one turn of the event loop, and so is the first painting of each pane.
void paintPaneByPane(DocumentView& view)
{
    if (!areMany(view.document().archive().size()))
        return;
    auto* timer = new QTimer(&view);
    for (QWidget* pane : view.panes())
        pane->setUpdatesEnabled(false);
    QObject::connect(timer, &QTimer::timeout, &view, [panes = view.panes(), timer, next = std::size_t{0}]() mutable {
        panes[next]->setUpdatesEnabled(true);
        if (++next == panes.size())
            timer->stop();
    });
    timer->start(std::chrono::milliseconds(15));
}

} // namespace

MainWindow::MainWindow()
    : m_documents(named(tr("Documents"), new QTabWidget)),
      m_menus(new Menus(*this)),
      m_start(new StartPage(m_menus->newAction(), m_menus->openAction(), m_menus->recordAction(),
                            m_menus->sampleAction(), m_menus->damagedSampleAction())),
      m_stack(new QStackedWidget),
      m_firstRows(new OpeningPane),
      m_banner(named(tr("Window message"), new Banner)),
      m_summary(named(tr("Summary"), new QLabel)),
      m_fileState(named(tr("File state"), new QLabel))
{
    m_tasks.waitForDialogs();
    commands::restoreGpuChoice();
    restoreDxcChoice();
    m_documents->setDocumentMode(true);
    m_documents->setTabsClosable(true);
    m_documents->setMovable(true);
    m_documents->setElideMode(Qt::ElideMiddle); // Scrolling would move the tabs under the pointer.
    m_stack->addWidget(m_start);
    m_stack->addWidget(m_documents);
    setCentralWidget(widgetWith(overlaid(widgetWith(row({{m_firstRows, 1}, {m_stack, 3}})),
                                         {named(tr("Recovery"), new RecoveryBanner(*this)), m_banner})));
    setWindowIcon(icon("psokiln"));
    setAcceptDrops(true);
    buildStatusBar();
    resizeWithinScreen(*this, {1366, 768});
    restoreGeometry(QSettings().value(geometryKey).toByteArray());

    m_start->setRecentFiles(recentFiles());
    connect(m_start, &StartPage::recentFileChosen, this, [this](const QString& path) { open({pathOf(path)}); });
    connect(m_documents, &QTabWidget::tabCloseRequested, this, &MainWindow::closeDocument);
    connect(m_documents, &QTabWidget::currentChanged, this, &MainWindow::refresh);
    connect(&m_tasks, &Tasks::busyChanged, this, &MainWindow::refresh);
    refresh();
}

MainWindow::~MainWindow()
{
    m_documents->disconnect(this); // Tabs are deleted after this object's members.
}

void MainWindow::buildStatusBar()
{
    auto* progress = new QProgressBar;
    progress->setFixedWidth(260);
    auto* cancel = named(tr("Cancel work"), new QToolButton);
    cancel->setText(tr("Cancel"));
    QWidget* working = widgetWith(row({progress, cancel}));
    statusBar()->addWidget(m_summary, 1);
    statusBar()->addPermanentWidget(working);
    statusBar()->addPermanentWidget(m_fileState);
    working->hide();
    connect(cancel, &QToolButton::clicked, &m_tasks, &Tasks::cancelAll);
    connect(&m_tasks, &Tasks::busyChanged, working, &QWidget::setVisible);
    connect(&m_tasks, &Tasks::progressed, progress, [progress](const QString& step, int percent) {
        progress->setFormat(step + " %p%");
        progress->setValue(percent);
    });
}

DocumentView* MainWindow::currentView() const
{
    return static_cast<DocumentView*>(m_documents->currentWidget());
}

DocumentView& MainWindow::viewAt(int index) const
{
    return *static_cast<DocumentView*>(m_documents->widget(index));
}

void MainWindow::open(const std::vector<Path>& paths, const std::function<void(DocumentView&)>& then)
{
    if (paths.empty() || std::ranges::count(m_opening, paths))
        return;
    m_banner->hide();
    m_opening.push_back(paths);
    const auto work = [this, paths](Job& job) {
        job.observeFirstNames([this, &paths, &job](const std::vector<std::string>& names) {
            if (job.isCancelled())
                return;
            QMetaObject::invokeMethod(this, [this, paths, names] {
                if (!m_opening.empty() && m_opening.front() == paths)
                    m_firstRows->showNames(qs(fileName(paths.front())), names);
            });
        });
        return Document::open(paths, job);
    };
    const auto endOpening = [this, paths] {
        if (m_opening.front() == paths)
            m_firstRows->finish();
        std::erase(m_opening, paths);
    };
    const auto present = [this, paths, then, endOpening](std::unique_ptr<DocumentView> built) {
        endOpening();
        // Opening a file again reloads it, unless that would drop edits.
        for (int i = 0; i < m_documents->count(); ++i) {
            const Document& document = viewAt(i).document();
            if (std::ranges::equal(document.paths(), paths, isSameFile) && !document.isEditing() &&
                !document.hasEditsInNoFile() && !viewAt(i).isLive())
                closeDocument(i--);
        }
        DocumentView* view = built.release();
        paintPaneByPane(*view);
        add(view);
        m_documents->setCurrentWidget(view);
        std::ranges::for_each(paths, [this](const Path& path) { remember(path); });
        if (then)
            then(*view);
    };
    m_tasks.run(this, work, [this, present, endOpening](const Result<Document::Opened>& opened) {
        if (opened) {
            buildView(*opened, present);
        } else {
            endOpening();
            m_banner->showError(opened.error());
        }
    });
}

void MainWindow::buildView(const Document::Opened& opened,
                           const std::function<void(std::unique_ptr<DocumentView>)>& take)
{
    const auto view =
        std::make_shared<std::unique_ptr<DocumentView>>(std::make_unique<DocumentView>(opened, m_menus->actions()));
    m_tasks.spread([view, take] {
        if ((*view)->buildNextPage())
            return true;
        take(std::move(*view));
        return false;
    });
}

void MainWindow::openLogAlone(const std::function<Result<EngineLog>(Job&)>& read, const Path& file)
{
    const auto work = [read](Job& job) {
        return read(job).and_then([&](EngineLog log) { return operations::ExplainedLog::of({std::move(log)}, job); });
    };
    m_tasks.run(this, work, [this, file](const auto& log) {
        if (log)
            showLogWindow(this, *log, file);
        else
            m_banner->showError(log.error());
    });
}

void MainWindow::openEach(std::vector<Path> paths)
{
    const auto takeIf = [&](const auto& isWanted) {
        std::vector<Path> taken = filtered(paths, isWanted);
        std::erase_if(paths, isWanted);
        return taken;
    };
    std::ranges::for_each(takeIf(isDumpPath), [this](const Path& it) { openDump(it); });
    const std::vector<Path> logs = takeIf(isLog);
    const std::vector<Path> assets = takeIf([](const Path& it) { return kindOfAsset(fileName(it)).has_value(); });
    const std::vector<Path> shaders = takeIf(isShaderFile);
    if (!shaders.empty()) // They come along when a whole folder's files are dropped.
        takeIf([](const Path& it) { return extensionOf(it) == ".hlsli"; });
    const std::vector<Path> games = takeIf(isGameProject);
    const auto addTheRest = [logs, assets, games](DocumentView& view) {
        for (const Path& game : games)
            view.showCausesPage().readProject(game);
        for (const Path& log : logs)
            view.showMissesPage().readLog(log);
        if (!assets.empty())
            view.showMaterial().takeFiles(assets);
    };
    for (const std::vector<Path>& set : setsAmong(paths))
        open(set, addTheRest);
    newProject(shaders, addTheRest);
    if (!paths.empty() || !shaders.empty())
        return;
    if (currentView())
        addTheRest(*currentView());
    else if (!logs.empty())
        std::ranges::for_each(logs, [this](const Path& it) { openLogAlone(std::bind_front(readLog, it), it); });
    else if (!games.empty())
        m_banner->showError(
            {Code::invalidRequest,
             "A game's project names the assets behind a trace. Open the trace, and drop the project again."});
    else if (!assets.empty())
        m_banner->showError(
            {Code::invalidRequest, "A mesh or an image is for a preview. Open a project, or drop its shaders, first."});
}

void MainWindow::openDump(const Path& path)
{
    const auto dump = readDump(path);
    if (!dump) {
        m_banner->showError(dump.error());
        return;
    }
    const auto showIn = [this, dump = *dump](DocumentView* view) {
        const Archive* archive = view ? &view->document().archive() : nullptr;
        if (const PipelineIndex pipeline = archive ? archive->find(dump.pipeline) : noPipeline; pipeline != noPipeline)
            view->document().selection().selectPipeline(pipeline);
        if (const Result<> shown = showDump(*this, dump, archive); !shown)
            m_banner->showError(shown.error());
    };
    if (const std::optional<Path> archive = dump->archiveBeside())
        open({*archive}, [showIn](DocumentView& view) { showIn(&view); });
    else
        showIn(currentView() && currentView()->document().archive().find(dump->pipeline) != noPipeline ? currentView()
                                                                                                       : nullptr);
}

void MainWindow::newProject(const std::vector<Path>& shaders, const std::function<void(DocumentView&)>& then)
{
    const auto openProject = [this, then](const Path& recipe) {
        open({recipe}, [then](DocumentView& view) {
            if (const Pipeline* made = view.document().currentPipeline(); made && made->kind == PipelineKind::graphics)
                view.showMaterial();
            else
                view.showPage(DocumentView::PageId::shader);
            if (then)
                then(view);
        });
    };
    if (!shaders.empty())
        commands::newProject(*this, currentView(), m_tasks, shaders, openProject);
}

void MainWindow::restoreTabs()
{
    // They finish opening in any order.
    const OpenTabs tabs = OpenTabs::saved();
    const auto opened = std::make_shared<std::map<int, QPointer<DocumentView>>>();
    for (int place = 0; const std::vector<Path>& paths : tabs.documents) {
        open(paths, [this, opened, own = place++, current = tabs.current](DocumentView& view) {
            (*opened)[own] = &view;
            for (int next = 0; const auto& [each, tab] : *opened) {
                if (const int index = m_documents->indexOf(tab); index >= 0)
                    m_documents->tabBar()->moveTab(index, next++);
                if (tab && each == current)
                    m_documents->setCurrentWidget(tab);
            }
        });
    }
}

void MainWindow::openSample(SampleKind kind)
{
    const Path installed = resolvedPath(pathOf(programFolder()), KILN_SAMPLE);
    if (const auto path = prepareSample(installed, dataFolder() / "emberfall", kind))
        open({*path});
    else
        m_banner->showError(path.error());
}

void MainWindow::add(DocumentView* view)
{
    connect(&view->document(), &Document::changedOnDisk, this,
            [this, view](const DiskChanges& changes) { commands::followChangeOnDisk(*view, m_tasks, changes); });
    connect(view, &DocumentView::featuresWanted, view,
            std::bind_front(commands::changeFeatures, std::ref(*view), std::ref(m_tasks)));
    connect(&view->document(), &Document::fileStateChanged, this, &MainWindow::refresh);
    connect(&view->document().selection(), &Selection::changed, this, &MainWindow::refresh);
    connect(&view->document().undoStack(), &QUndoStack::indexChanged, this, &MainWindow::refresh);
    // Moving a tab hides and shows its docks while the tabs are out of step with their pages.
    connect(view, &DocumentView::docksChanged, this, &MainWindow::refresh, Qt::QueuedConnection);
    connect(view, &DocumentView::openingWanted, this, [this](const Path& path) { openEach({path}); });
    m_documents->addTab(view, {});
    refresh();
}

bool MainWindow::closeDocument(int index)
{
    DocumentView& view = viewAt(index);
    if (!commands::confirmClose(view))
        return false;
    remove(view);
    return true;
}

void MainWindow::remove(DocumentView& view)
{
    view.saveLayout();
    m_documents->removeTab(m_documents->indexOf(&view));
    view.deleteLater();
}

QStringList MainWindow::recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

void MainWindow::remember(const Path& path)
{
    // Saving settings waits for the disk, which may still be busy with the file that was just opened.
    const auto save = [opened = pathText(absolutePath(path))](Job&) -> Result<QStringList> {
        constexpr int mostRecent = 10;
        static std::mutex saving;
        const std::scoped_lock lock(saving);
        QStringList recent = recentFiles();
        recent.prepend(opened);
        recent.removeDuplicates();
        QSettings().setValue(recentKey, recent.mid(0, mostRecent));
        return recentFiles();
    };
    m_tasks.run(this, save, [this](const Result<QStringList>& recent) {
        if (recent)
            m_start->setRecentFiles(*recent);
    });
}

void MainWindow::refresh()
{
    for (int i = 0; i < m_documents->count(); ++i) {
        const Document& document = viewAt(i).document();
        m_documents->setTabText(i, asCaption(document.title()) + (document.hasEditsInNoFile() ? " *" : ""));
        m_documents->setTabToolTip(i, asToolTip(pathText(absolutePath(document.paths().front()))));
    }
    DocumentView* view = currentView();
    m_stack->setCurrentWidget(view ? static_cast<QWidget*>(m_documents) : m_start);
    m_menus->refresh();
    setWindowTitle(view ? view->document().title() + "[*] — PSO Kiln" : "PSO Kiln[*]");
    setWindowModified(view && view->document().hasEditsInNoFile());
    if (!view) {
        m_summary->clear();
        m_fileState->clear();
        return;
    }
    Document& document = view->document();
    const Sharing& sharing = document.snapshot()->sharing;
    const std::size_t selected = document.selection().pipelines().size();
    m_summary->setText(tr("%1, sharing saves %2 %")
                           .arg(qs(operations::describeHealth(sharing.counts())))
                           .arg(sharing.totals().percentSaved()) +
                       (selected > 1 ? tr("; %1 selected").arg(selected) : ""));
    if (!document.archive().holdsPipelines())
        m_summary->setText(qs(listed(mapped(document.archive().files, &SourceFile::description))));
    QStringList states;
    if (document.isUnsaved())
        states.append(tr("Recipe unsaved"));
    if (document.needsRebake())
        states.append(tr("Needs rebake"));
    m_fileState->setText(states.join(" · "));
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    OpenTabs tabs{.current = m_documents->currentIndex()};
    auto views = mapped(std::views::iota(0, m_documents->count()), [this](int i) { return &viewAt(i); });
    // Nothing closes until every document may, as saving one's edits changes what reopens it.
    for (DocumentView* view : views) {
        if (view->document().isEditing() || view->document().hasEditsInNoFile())
            m_documents->setCurrentWidget(view);
        if (!commands::confirmClose(*view)) {
            event->ignore();
            return;
        }
        tabs.documents.push_back(view->document().paths());
    }
    tabs.save();
    if (!views.empty()) // The docks of the current one are saved last, and kept.
        std::swap(views[static_cast<std::size_t>(tabs.current)], views.back());
    std::ranges::for_each(views, [this](DocumentView* view) { remove(*view); });
    QSettings().setValue(geometryKey, saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile) || event->mimeData()->hasText())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    if (const QString text = event->mimeData()->text(); !event->mimeData()->hasUrls() && currentView())
        currentView()->showMissesPage().showLog(parseLog(text));
    else if (!event->mimeData()->hasUrls())
        openLogAlone([text](Job&) { return parseLog(text); }, {});
    openEach(mapped(filtered(event->mimeData()->urls(), &QUrl::isLocalFile),
                    [](const QUrl& url) { return pathOf(url.toLocalFile()); }));
}

} // namespace psokiln::ui
