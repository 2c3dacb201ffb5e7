#include "ui/shell/document_view.h"

#include "base/wording.h"
#include "ui/document/view_settings.h"
#include "ui/pages/builds/archive_comparison.h"
#include "ui/pages/builds/builds_page.h"
#include "ui/pages/causes/causes_page.h"
#include "ui/pages/inspector/features_pane.h"
#include "ui/pages/inspector/inspector_pane.h"
#include "ui/pages/integrity/integrity_page.h"
#include "ui/pages/list/pipeline_pane.h"
#include "ui/pages/overview/driver_cache_page.h"
#include "ui/pages/overview/overview_page.h"
#include "ui/pages/preview/material_pane.h"
#include "ui/pages/problems/problems_page.h"
#include "ui/pages/shader/shader_page.h"
#include "ui/pages/sharing/sharing_page.h"
#include "ui/pages/timeline/live_bar.h"
#include "ui/pages/timeline/timeline_page.h"
#include "ui/pages/variant/variant_page.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/banner.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTabWidget>
#include <QTime>
#include <QTimer>

namespace psokiln::ui {
namespace {

constexpr auto docksKey = "layout/docks";

/// What the settings call each page. These numbers stay when the tabs are put in another order.
constexpr pso::EnumArray<DocumentView::PageId, int, 8> savedPageNumbers{{0, 5, 2, 3, 1, 4, 6, 7}};

} // namespace

DocumentView::DocumentView(const Document::Opened& opened, const Actions& actions)
    : m_document(std::make_unique<Document>(opened)),
      m_actions(actions),
      m_recipeBeside(opened.recipeBeside),
      m_banner(named(tr("Message"), new Banner)),
      m_frame(new QMainWindow),
      m_pipelines(new PipelinePane(*m_document, actions)),
      m_pages(named(tr("Pages"), new QTabWidget)),
      m_log(named(tr("Log"), new QPlainTextEdit(m_frame)))
{
    constexpr int longestLog = 5000;
    m_document->setParent(this); // Any widget in the view can then find it.
    m_log->setReadOnly(true);
    m_log->setMaximumBlockCount(longestLog);
    m_log->setPlaceholderText(tr("Each bake, save and message is noted here."));
    m_frame->setWindowFlags(Qt::Widget);
    // The largest page would otherwise hold every other at its size.
    m_pages->setMinimumSize(Page::minimumPageWidth, 260);
    m_pages->setElideMode(Qt::ElideRight); // No page is ever out of reach.
    m_frame->setCentralWidget(widgetWith(overlaid(m_pages, {m_banner})));
    m_frame->setContextMenuPolicy(Qt::NoContextMenu);
    addDock(DockId::pipelines, tr("Pipelines"), m_pipelines);
    setLayout(column({m_frame}));

    connect(m_document.get(), &Document::failed, this, [this](const Error& error) {
        m_banner->showError(error);
        log((qs(error.message) + ' ' + qs(error.nextStep())).trimmed());
    });
    connect(m_document.get(), &Document::succeeded, this, [this](const QString& message, const QString& details) {
        m_banner->showSuccess(message);
        log(details.isEmpty() ? message : details);
        if (!details.isEmpty())
            m_banner->offer(tr("Show log"), [this] { showDock(DockId::log); });
    });
    connect(m_document.get(), &Document::changed, m_banner, [this] {
        if (!m_document->isFollowing())
            m_banner->hide();
    });
    connect(m_document.get(), &Document::reloaded, this, &DocumentView::showItsPages);
    connect(m_document.get(), &Document::reloaded, this, &DocumentView::announceFindings);
    connect(&m_document->selection(), &Selection::componentChosen, this, [this] {
        const bool isShader =
            m_document->archive().components[m_document->selection().component()].kind == ComponentKind::shader;
        if (const PageId page = currentPage(); page != PageId::integrity && !(page == PageId::shader && isShader))
            showPage(PageId::sharing);
    });
}

void DocumentView::addDock(DockId dock, const QString& title, QWidget* content)
{
    m_docks[dock] = withName(QString("dock%1").arg(static_cast<int>(dock)), new QDockWidget(title, m_frame));
    m_docks[dock]->setWidget(content);
    connect(m_docks[dock]->toggleViewAction(), &QAction::toggled, this, &DocumentView::docksChanged);
}

bool DocumentView::buildNextPage()
{
    Document& document = *m_document;
    switch (static_cast<PageId>(m_pages->count())) {
    case PageId::overview: {
        if (!holdsPipelines()) {
            m_pages->addTab(new DriverCachePage(document), tr("Overview"));
            return true;
        }
        auto* overview = new OverviewPage(document);
        connect(overview, &OverviewPage::queryChosen, m_pipelines, &PipelinePane::setQuery);
        connect(overview, &OverviewPage::causeChosen, this,
                [this](const std::string& axis) { showCausesPage().showAxis(axis); });
        connect(overview, &OverviewPage::materialOpened, this, [this] { showPage(PageId::variant); });
        connect(overview, &OverviewPage::budgetsWanted, this,
                [this] { showBuildsPage().showPart(BuildsPage::Part::budgets); });
        m_pages->addTab(overview, tr("Overview"));
        return true;
    }
    case PageId::causes: m_pages->addTab(new CausesPage(document, m_actions), tr("Causes")); return true;
    case PageId::sharing: m_pages->addTab(new SharingPage(document, m_actions), tr("Sharing")); return true;
    case PageId::integrity: m_pages->addTab(new IntegrityPage(document, m_actions), tr("Integrity")); return true;
    case PageId::builds: m_pages->addTab(new BuildsPage(document, m_actions), tr("Builds")); return true;
    case PageId::variant:
        m_material = new MaterialPane(document);
        m_material->setParent(m_frame); // Until the inspector takes it.
        m_pages->addTab(new VariantPage(document, *m_material), tr("Variant"));
        return true;
    case PageId::shader: m_pages->addTab(new ShaderPage(document), tr("Shader")); return true;
    case PageId::timeline: m_pages->addTab(new TimelinePage(document, m_actions), tr("Timeline")); return true;
    }
    // Last, as the Tab key meets them.
    buildInspector();
    addDock(DockId::problems, tr("Problems"), new ProblemsPage(document));
    addDock(DockId::log, tr("Log"), m_log);
    resetDocks();
    showItsPages();
    if (hasPage(PageId::timeline))
        showPage(PageId::timeline);
    if (const QVariantMap saved = savedViewOf(document.paths().front()); !saved.isEmpty()) {
        m_pipelines->restoreState(saved);
        showPage(
            static_cast<PageId>(std::ranges::find(savedPageNumbers, saved["page"].toInt()) - savedPageNumbers.begin()));
    }
    if (!m_recipeBeside.empty()) {
        m_banner->showMessage(Severity::note,
                              tr("%1 bakes to this file. Make your edits there, or the next bake will undo them.")
                                  .arg(qs(fileName(m_recipeBeside))));
        m_banner->offer(tr("Open the recipe"), [this] { Q_EMIT openingWanted(m_recipeBeside); });
    }
    announceFindings();
    if (!document.compileErrors().empty()) {
        showPage(PageId::shader);
        if (document.snapshot()->project.errors().front().nextStep().empty()) // The page says all but the advice.
            m_banner->hide();
    }
    return false;
}

/// The material is edited only while the Variant page shows what that does.
void DocumentView::buildInspector()
{
    m_inspector = named(tr("Inspector tabs"), new QTabWidget);
    m_inspector->setDocumentMode(true);
    m_inspector->addTab(new InspectorPane(*m_document, m_actions), tr("State"));
    m_inspector->addTab(m_material, tr("Material"));
    auto* features = new FeaturesPane(*m_document);
    connect(features, &FeaturesPane::changeWanted, this, &DocumentView::featuresWanted);
    m_inspector->addTab(features, tr("Features"));
    addDock(DockId::inspector, tr("Inspector"), m_inspector);
    connect(m_inspector, &QTabWidget::currentChanged, m_pages, [this] {
        if (m_inspector->currentWidget() == m_material)
            showPage(PageId::variant);
    });
    connect(m_pages, &QTabWidget::currentChanged, m_inspector, [this](int page) {
        if (page != static_cast<int>(PageId::variant) && m_inspector->currentWidget() == m_material)
            m_inspector->setCurrentIndex(0);
    });
}

MaterialPane& DocumentView::showMaterial()
{
    showDock(DockId::inspector);
    m_inspector->setCurrentWidget(m_material);
    return *m_material;
}

DocumentView::~DocumentView()
{
    delete m_session;
    m_document->undoStack().disconnect();
    for (const QDockWidget* dock : m_docks) {
        if (dock)
            dock->toggleViewAction()->disconnect(this);
    }
    m_pages->disconnect();
    if (m_inspector)
        m_inspector->disconnect();
    delete m_frame; // The panes refer to the document, so they go first.
}

std::array<QWidget*, 3> DocumentView::panes() const
{
    return {m_pipelines, m_pages, m_docks[DockId::inspector]->widget()};
}

void DocumentView::resetDocks()
{
    for (QDockWidget* dock : m_docks)
        dock->setFloating(false);
    m_frame->addDockWidget(Qt::LeftDockWidgetArea, m_docks[DockId::pipelines]);
    m_frame->addDockWidget(Qt::RightDockWidgetArea, m_docks[DockId::inspector]);
    m_frame->addDockWidget(Qt::BottomDockWidgetArea, m_docks[DockId::problems]);
    m_frame->tabifyDockWidget(m_docks[DockId::problems], m_docks[DockId::log]);
    for (QDockWidget* dock : m_docks)
        dock->setVisible(holdsPipelines() &&
                         (dock == m_docks[DockId::pipelines] || dock == m_docks[DockId::inspector]));
    sizeDocks();
}

void DocumentView::sizeDocks()
{
    m_frame->resizeDocks({m_docks[DockId::pipelines], m_docks[DockId::inspector]},
                         {width() * 24 / 100, width() * 27 / 100}, Qt::Horizontal);
}

/// Docks can be sized only once the view has the whole window, which it gets after it is first shown.
void DocumentView::showEvent(QShowEvent* /*event*/)
{
    for (QDockWidget* dock : std::exchange(m_putAway, {}))
        dock->show();
    if (!holdsPipelines() || std::exchange(m_hasBeenShown, true))
        return;
    m_pipelines->focusList();
    const auto arrange = [this, saved = QSettings().value(docksKey).toByteArray()] {
        if (!m_frame->restoreState(saved))
            sizeDocks();
    };
    arrange();
    QTimer::singleShot(0, this, arrange);
}

/// A floating dock is a window of its own, and would stay up beside another document's tab.
void DocumentView::hideEvent(QHideEvent* /*event*/)
{
    for (QDockWidget* dock : m_docks) {
        if (dock->isFloating() && !dock->isHidden())
            m_putAway.emplace_back(dock)->hide();
    }
}

void DocumentView::log(const QString& text)
{
    m_log->appendPlainText(QTime::currentTime().toString("HH:mm:ss  ") + text);
}

void DocumentView::announceFindings()
{
    const auto& findings = m_document->findings();
    m_pages->setTabIcon(static_cast<int>(PageId::integrity), anyErrors(findings) ? iconOf(Severity::error) : QIcon());
    if (!anyErrors(findings)) {
        const auto isOfRecipe = [](const Finding& it) {
            return it.code == Code::unmatchedEntry || it.code == Code::unfitBase;
        };
        if (const auto unmatched = std::ranges::find_if(findings, isOfRecipe); unmatched != findings.end())
            m_banner->showMessage(Severity::warning, qs(unmatched->message));
        return;
    }
    if (const std::vector<Error>& errors = m_document->snapshot()->project.errors(); !errors.empty()) {
        m_document->setCompileErrors(sourceMessagesIn(errors.front()));
        m_banner->showError(inContext<void>(tl::unexpected(errors.front()), "The recipe cannot be baked").error());
        m_banner->offer(tr("Show what is wrong"), [this] { showWhatIsWrong(); });
        return;
    }
    const PipelineCounts& counts = m_document->snapshot()->sharing.counts();
    const std::uint64_t usable = counts.byStatus[Status::good] + counts.byStatus[Status::unchecked];
    const QString more =
        findings.size() > 1 ? tr(" There are %1 in all.").arg(qs(counted(findings.size(), "finding"))) : "";
    const QString left =
        !holdsPipelines() ? ""
                          : tr("%1 of %2 are usable. ").arg(qs(grouped(usable)), qs(counted(counts.total, "pipeline")));
    m_banner->showMessage(Severity::error, left + qs(findings.front().message) + more);
    m_banner->offer(tr("Show what is wrong"), [this] { showWhatIsWrong(); });
}

void DocumentView::saveReport()
{
    const QList<QWidget*> widgets = m_pages->findChildren<QWidget*>();
    const auto isInFront = [](QWidget* it) { return it->isVisible() && dynamic_cast<Page*>(it); };
    if (const auto* page = findIf(widgets, isInFront))
        static_cast<Page*>(*page)->saveReport();
}

bool DocumentView::hasPage(PageId page) const
{
    if (page == PageId::timeline)
        return m_document->timeline() != nullptr;
    return holdsPipelines() || page == PageId::overview || page == PageId::integrity;
}

void DocumentView::showItsPages()
{
    for (int page = 0; page < m_pages->count(); ++page)
        m_pages->setTabVisible(page, hasPage(static_cast<PageId>(page)));
}

void DocumentView::followRecording(std::shared_ptr<live::Recorder> recorder, live::Request earlierEdits)
{
    m_session = new LiveSession(*m_document, std::move(recorder), std::move(earlierEdits), this);
    auto* bar = new LiveBar(*m_session, *m_pipelines);
    static_cast<QBoxLayout*>(layout())->insertWidget(0, bar);
    bar->show();
    connect(m_session, &LiveSession::ended, this, [this, bar] {
        delete bar;
        std::exchange(m_session, nullptr)->deleteLater();
        Q_EMIT m_document->fileStateChanged();
    });
    Q_EMIT m_document->fileStateChanged();
}

DocumentView::PageId DocumentView::currentPage() const
{
    return static_cast<PageId>(m_pages->currentIndex());
}

void DocumentView::showPage(PageId page)
{
    if (hasPage(page))
        m_pages->setCurrentIndex(static_cast<int>(page));
}

void DocumentView::showDock(DockId dock)
{
    constexpr int shareOfHeight = 4;
    const bool wasOpen = isDockOpen(dock);
    m_docks[dock]->show();
    m_docks[dock]->raise();
    if (!wasOpen && m_frame->dockWidgetArea(m_docks[dock]) == Qt::BottomDockWidgetArea)
        m_frame->resizeDocks({m_docks[dock]}, {height() / shareOfHeight}, Qt::Vertical);
}

void DocumentView::toggleDock(DockId dock)
{
    if (isDockOpen(dock))
        m_docks[dock]->close();
    else
        showDock(dock);
}

bool DocumentView::isDockOpen(DockId dock) const
{
    return !m_docks[dock]->isHidden();
}

BuildsPage& DocumentView::showBuildsPage()
{
    showPage(PageId::builds);
    return *findChild<BuildsPage*>();
}

void DocumentView::showWhatIsWrong()
{
    m_banner->hide(); // The page says it in full.
    showPage(m_document->compileErrors().empty() ? PageId::integrity : PageId::shader);
    findChild<IntegrityPage*>()->chooseFinding(0);
}

CausesPage& DocumentView::showCausesPage()
{
    showPage(PageId::causes);
    return *findChild<CausesPage*>();
}

MissesPage& DocumentView::showMissesPage()
{
    BuildsPage& page = showBuildsPage();
    page.showPart(BuildsPage::Part::loggedMisses);
    return page.misses();
}

void DocumentView::compareWithArchive()
{
    BuildsPage& page = showBuildsPage();
    page.showPart(BuildsPage::Part::changes);
    page.builds().chooseOther();
}

void DocumentView::saveLayout() const
{
    QVariantMap view = m_pipelines->saveState();
    view["page"] = savedPageNumbers[currentPage()];
    saveViewOf(m_document->paths().front(), view);
    if (m_hasBeenShown && m_putAway.isEmpty())
        QSettings().setValue(docksKey, m_frame->saveState());
}

} // namespace psokiln::ui
