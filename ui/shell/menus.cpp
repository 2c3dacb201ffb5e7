#include "ui/shell/menus.h"

#include "shader/compile/machine_code.h"
#include "ui/pages/list/pipeline_pane.h"
#include "ui/pages/shader/editor.h"
#include "ui/shell/commands/archive_commands.h"
#include "ui/shell/commands/file_commands.h"
#include "ui/shell/commands/gpu_commands.h"
#include "ui/shell/commands/integrity_commands.h"
#include "ui/shell/commands/pipeline_commands.h"
#include "ui/shell/commands/record_commands.h"
#include "ui/shell/commands/reload_commands.h"
#include "ui/shell/commands/variant_commands.h"
#include "ui/shell/dialogs/manual_window.h"
#include "ui/shell/main_window.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"

#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QTabWidget>
#include <QToolBar>

namespace psokiln::ui {
namespace {

using commands::Destination;
using PageId = DocumentView::PageId;

constexpr auto darkKey = "darkTheme";

QString always(Document& /*document*/)
{
    return {};
}

/// The condition that `holds`, with the reason to give when it does not.
auto needs(std::function<bool(Document&)> holds, const char* otherwise)
{
    return [holds = std::move(holds), otherwise](Document& document) {
        return holds(document) ? QString() : tr(otherwise);
    };
}

QString hasSelection(Document& document)
{
    return document.currentPipeline() ? QString() : tr("Select a pipeline first.");
}

QString hasOneSelected(Document& document)
{
    return document.selection().pipelines().size() == 1 ? QString() : tr("Select just one pipeline.");
}

QString hasFiles(Document& document)
{
    return document.archive().files.empty() ? tr("This is for an opened archive, or a recipe that imports one.")
                                            : QString();
}

bool needsPipelines(const QAction& action)
{
    return !QStringList{"close", "reload", "saveReport", "page1", "page4", "logDock"}.contains(action.objectName());
}

Path recentFolder()
{
    return pathOf(MainWindow::recentFiles().value(0)).parent_path();
}

/// Text that is still being typed becomes an edit before a command looks at the document.
void finishTyping()
{
    if (QWidget* focused = QApplication::focusWidget();
        focused && (focused->inherits("QLineEdit") || focused->inherits("QAbstractSpinBox")))
        focused->clearFocus();
}

} // namespace

Menus::Menus(MainWindow& window) : QObject(&window), m_window(window)
{
    QMenuBar* bar = window.menuBar();
    buildFileMenu(bar->addMenu(tr("&File")));
    buildEditMenu(m_editMenu = bar->addMenu(tr("&Edit")));
    buildViewMenu(m_viewMenu = bar->addMenu(tr("&View")));
    buildVariantMenu(bar->addMenu(tr("Va&riant")));
    buildArchiveMenu(bar->addMenu(tr("&Archive")));
    buildHelpMenu(bar->addMenu(tr("&Help")));
    buildToolBar();
    m_actions.openDocuments = [&window] {
        return mapped(std::views::iota(0, window.documents().count()),
                      [&](int i) { return &static_cast<DocumentView*>(window.documents().widget(i))->document(); });
    };
    for (QMenu* menu : bar->findChildren<QMenu*>())
        menu->setToolTipsVisible(true);
}

void Menus::applySavedTheme()
{
    applyTheme(QSettings().value(darkKey).toBool() ? Theme::dark : Theme::light);
}

QAction* Menus::add(QMenu* menu, const Caption& caption, const QKeySequence& shortcut, std::function<void()> command)
{
    QAction* action = menu->addAction(caption.text);
    action->setObjectName(caption.name);
    action->setShortcut(shortcut);
    connect(action, &QAction::triggered, this, std::move(command));
    return action;
}

QAction* Menus::add(QMenu* menu, const Caption& caption, const QKeySequence& shortcut, Condition condition,
                    Command command)
{
    // The commands of these menus take their turn behind edits that are still under way, or do not depend on them.
    const bool isInstant = menu == m_editMenu || menu == m_viewMenu;
    QAction* action = add(menu, caption, shortcut, [this, isInstant, command = std::move(command)] {
        finishTyping();
        if (!isInstant)
            m_window.currentView()->document().finishEdits();
        command(*m_window.currentView());
    });
    m_conditions.emplace_back(action, std::move(condition));
    return action;
}

QMenu* Menus::addPresetMenu(QMenu* menu, const Caption& caption,
                            const std::function<void(DocumentView&, const Preset&)>& command)
{
    QMenu* presets = menu->addMenu(caption.text);
    presets->menuAction()->setObjectName(caption.name);
    presets->setToolTipsVisible(true);
    m_conditions.emplace_back(presets->menuAction(), commands::whyNoVariants);
    connect(presets, &QMenu::aboutToShow, this, [=, this] {
        presets->clear();
        std::optional<Slot> group;
        for (const Preset& preset : m_window.currentView()->document().snapshot()->presets) {
            if (std::exchange(group, preset.slot()) != preset.slot())
                presets->addSeparator();
            QAction* action = add(presets, {qs(preset.name), asCaption(qs(preset.label))}, {},
                                  [=, this] { command(*m_window.currentView(), preset); });
            const QString reason = commands::whyNotPreset(m_window.currentView()->document(), preset);
            action->setEnabled(reason.isEmpty());
            action->setToolTip(asToolTip(reason.isEmpty() ? qs(preset.help) : reason));
        }
    });
    return presets;
}

void Menus::buildFileMenu(QMenu* menu)
{
    m_new = add(menu, {"newProject", tr("&New project from shaders…")}, tr("Ctrl+Alt+N"), [this] {
        m_window.newProject(
            askForFiles(&m_window, tr("Choose the shaders of a new project"), recentFolder(), shaderFilter()));
    });
    m_open = add(menu, {"open", tr("&Open…")}, QKeySequence::Open,
                 [this] { m_window.openEach(askForFiles(&m_window, tr("Open"), recentFolder(), openFilter())); });
    add(menu, {"openSet", tr("Open several files in one &tab…")}, {},
        [this] { m_window.open(askForFiles(&m_window, tr("Open as one set"), recentFolder(), openFilter())); });
    add(menu, {"openFolder", tr("Open a &folder of captures…")}, {}, [this] {
        if (const auto folder = askForFolder(&m_window, tr("Open as one set"), recentFolder()))
            m_window.open({*folder});
    });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : MainWindow::recentFiles())
            add(recent, {path, asCaption(path)}, {}, [this, path] { m_window.open({pathOf(path)}); });
        recent->setEnabled(!recent->isEmpty());
    });
    m_record = add(menu, {"recordProgram", tr("Record a pro&gram…")}, tr("Ctrl+Shift+R"),
                   [this] { commands::recordProgram(m_window); });
    m_sample =
        add(menu, {"openSample", tr("Open the sa&mple")}, {}, [this] { m_window.openSample(SampleKind::sound); });
    m_damagedSample = add(menu, {"openDamagedSample", tr("Open the &damaged sample")}, {},
                          [this] { m_window.openSample(SampleKind::damaged); });
    menu->addSeparator();
    m_save = add(menu, {"saveRecipe", tr("&Save recipe")}, QKeySequence::Save, always,
                 [](DocumentView& view) { commands::saveRecipe(view, Destination::usual); });
    add(menu, {"saveRecipeAs", tr("Save recipe &as…")}, tr("Ctrl+Shift+S"), always,
        [](DocumentView& view) { commands::saveRecipe(view, Destination::ask); });
    add(menu, {"exportCsv", tr("&Export table as CSV…")}, {}, always, [](DocumentView& view) {
        auto* focused = qobject_cast<QAbstractItemView*>(view.focusWidget());
        exportCsv(focused && focused->isVisible() ? *focused : *view.findChild<QAbstractItemView*>(tr("Pipelines")),
                  RowChoice::selectedIfSeveral);
    });
    m_actions.saveReport =
        add(menu, {"saveReport", tr("Save this &page's report…")}, tr("Ctrl+R"), always, &DocumentView::saveReport);
    m_actions.saveReport->setIconText(tr("Report…"));
    add(menu, {"reload", tr("Re&load")}, QKeySequence::Refresh, always,
        [this](DocumentView& view) { commands::reload(view, m_window.tasks()); });
    add(menu, {"chooseEditor", tr("Choose the te&xt editor…")}, {}, [this] { chooseEditor(m_window); });
    menu->addSeparator();
    add(menu, {"close", tr("&Close")}, tr("Ctrl+W"), always,
        [this](DocumentView&) { m_window.closeDocument(m_window.documents().currentIndex()); });
    add(menu, {"quit", tr("&Quit")}, tr("Ctrl+Q"), [this] { m_window.close(); });
}

void Menus::buildEditMenu(QMenu* menu)
{
    m_undo = add(menu, {"undo", tr("&Undo")}, QKeySequence::Undo,
                 needs([](Document& it) { return it.undoStack().canUndo(); }, "Nothing has been edited."),
                 [](DocumentView& view) { view.document().undo(); });
    m_redo = add(menu, {"redo", tr("&Redo")}, {},
                 needs([](Document& it) { return it.undoStack().canRedo(); }, "Nothing has been undone."),
                 [](DocumentView& view) { view.document().redo(); });
    m_redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
    menu->addSeparator();
    m_actions.copyState = menu->addMenu(tr("&Copy state"));
    m_conditions.emplace_back(m_actions.copyState->menuAction(), hasSelection);
    for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::limits}) {
        const auto has = needs(
            [slot](Document& it) { return it.currentPipeline() && pso::isDerivable(it.currentPipeline()->kind, slot); },
            "This kind of pipeline has no such state.");
        add(m_actions.copyState, {qs(name(slot)), qs(label(slot))}, {}, has,
            [slot](DocumentView& view) { commands::copyState(view, slot); });
    }
    m_actions.pasteState =
        add(menu, {"pasteState", tr("&Paste state or log")}, QKeySequence::Paste, always, commands::paste);
    menu->addSeparator();
    add(menu, {"find", tr("&Find")}, QKeySequence::Find, always, [](DocumentView& view) {
        view.showDock(DocumentView::DockId::pipelines);
        view.pipelines().focusSearch();
    });
    add(menu, {"selectAll", tr("Select &all matches")}, tr("Ctrl+Shift+A"), always,
        [](DocumentView& view) { view.pipelines().selectAllShown(); });
}

void Menus::buildViewMenu(QMenu* menu)
{
    const QStringList pages{tr("&Overview"), tr("&Variant"), tr("&Sharing"), tr("&Integrity"),
                            tr("&Causes"),   tr("B&uilds"),  tr("S&hader")};
    for (int i = 0; i < pages.size(); ++i)
        add(menu, {QString("page%1").arg(i + 1), pages[i]}, tr("Ctrl+%1").arg(i + 1), always,
            [i](DocumentView& view) { view.showPage(static_cast<PageId>(i)); });
    add(menu, {"timelinePage", tr("&Timeline")}, tr("Ctrl+T"),
        needs([](Document& it) { return it.timeline() != nullptr; }, "Only a recording has frame times."),
        [](DocumentView& view) { view.showPage(PageId::timeline); });
    menu->addSeparator();
    const std::pair<Caption, QKeySequence> docks[] = {{{"listDock", tr("List of pip&elines")}, {}},
                                                      {{"inspectorDock", tr("I&nspector")}, {}},
                                                      {{"problemsDock", tr("&Problems")}, tr("Ctrl+8")},
                                                      {{"logDock", tr("&Log")}, tr("Ctrl+9")}};
    for (std::size_t i = 0; const auto& [caption, keys] : docks) {
        const auto dock = static_cast<DocumentView::DockId>(i++);
        m_docks[dock] = add(menu, caption, keys, always, [dock](DocumentView& view) { view.toggleDock(dock); });
        m_docks[dock]->setCheckable(true);
    }
    add(menu, {"resetDocks", tr("&Reset the layout")}, {}, always, &DocumentView::resetDocks);
    menu->addSeparator();
    const auto addStep = [&](const Caption& text, QKeySequence::StandardKey key, int steps) {
        return add(menu, text, key,
                   needs([steps](Document& it) { return it.selection().canGo(steps); },
                         "There is no other selection to go to."),
                   [steps](DocumentView& view) { view.document().selection().go(steps); });
    };
    m_back = addStep({"back", tr("&Back")}, QKeySequence::Back, -1);
    m_forward = addStep({"forward", tr("&Forward")}, QKeySequence::Forward, 1);
    menu->addSeparator();
    QAction* dark = add(menu, {"darkTheme", tr("&Dark theme")}, {}, [] {
        QSettings().setValue(darkKey, !QSettings().value(darkKey).toBool());
        applySavedTheme();
    });
    dark->setCheckable(true);
    dark->setChecked(QSettings().value(darkKey).toBool());
}

void Menus::buildVariantMenu(QMenu* menu)
{
    m_actions.newVariant = add(menu, {"newVariant", tr("&New variant")}, QKeySequence::New, commands::whyNoVariants,
                               [](DocumentView& view) { commands::newVariants(view, {}); });
    m_actions.variantFromPreset =
        addPresetMenu(menu, {"variantFromPreset", tr("New variant from &preset")},
                      [](DocumentView& view, const Preset& preset) { commands::newVariants(view, {&preset, 1}); });
    add(menu, {"variantsFromPresets", tr("New &variants from several presets…")}, tr("Ctrl+E"), commands::whyNoVariants,
        commands::chooseVariants);
    add(menu, {"newPipeline", tr("New pipe&line…")}, tr("Ctrl+Shift+N"), always,
        [this](DocumentView& view) { commands::newPipeline(view, m_window.tasks()); });
    m_actions.editShaders = add(menu, {"editShaders", tr("S&haders and defines…")}, {}, commands::whyNoShaderEdit,
                                [this](DocumentView& view) { commands::editShaders(view, m_window.tasks()); });
    m_actions.editShaders->setIconText(tr("Shaders…"));
    m_actions.matrix = add(menu, {"matrix", tr("Variant &matrix…")}, tr("Ctrl+M"), always, commands::addMatrix);
    QMenu* matrices = menu->addMenu(tr("Remove matri&x"));
    m_conditions.emplace_back(matrices->menuAction(), needs([](Document& it) { return !it.recipe().matrices.empty(); },
                                                            "The recipe has no matrix."));
    connect(matrices, &QMenu::aboutToShow, this, [this, matrices] {
        matrices->clear();
        for (const MatrixEntry& matrix : m_window.currentView()->document().recipe().matrices)
            add(matrices, {qs(matrix.name), asCaption(qs(matrix.name))}, {},
                [this, matrix] { commands::removeMatrix(*m_window.currentView(), matrix); });
    });
    menu->addSeparator();
    m_actions.applyPreset = addPresetMenu(menu, {"applyPreset", tr("&Apply preset")}, commands::applyPreset);
    add(menu, {"saveAsPreset", tr("&Save as preset…")}, {}, hasSelection, commands::savePreset);
    menu->addSeparator();
    m_actions.rename = add(menu, {"rename", tr("&Rename…")}, tr("F2"), hasOneSelected, commands::rename);
    add(menu, {"note", tr("No&te…")}, {}, hasSelection, commands::editNote);
    m_actions.compare = add(menu, {"comparePipelines", tr("&Compare")}, {}, hasSelection,
                            [](DocumentView& view) { view.showPage(PageId::variant); });
    m_actions.duplicate =
        add(menu, {"duplicate", tr("D&uplicate")}, tr("Ctrl+D"), commands::whyNoVariants, commands::duplicate);
    add(menu, {"changeBase", tr("Change &base…")}, {},
        needs([](Document& it) { return it.currentPipeline() && it.currentPipeline()->isVariant(); },
              "Select a variant first."),
        commands::rebase);
    m_actions.remove = add(menu, {"delete", tr("&Delete")}, QKeySequence::Delete, hasSelection, commands::remove);
    m_actions.remove->setShortcutContext(Qt::WidgetShortcut); // Only in the list: elsewhere the key means less.
    menu->addSeparator();
    m_actions.fold = add(menu, {"fold", tr("F&old into variants")}, {},
                         needs([](Document& it) { return it.snapshot()->sharing.counts().couldBeVariants > 0; },
                               "No two pipelines differ only in blend, rasterizer or depth state."),
                         commands::fold);
}

void Menus::buildArchiveMenu(QMenu* menu)
{
    Tasks& tasks = m_window.tasks();
    const auto isIdle = needs([&tasks](Document&) { return !tasks.isBusy(); }, "Other work is still going on.");
    const auto mayRebake = [this, isIdle](Document& it) {
        return m_window.currentView()->isLive() ? tr("The recording is still being written. Stop it first.")
                                                : isIdle(it);
    };
    const auto open = [this](const std::vector<Path>& paths) { m_window.open(paths); };
    m_rebake = add(menu, {"rebake", tr("&Rebake")}, tr("Ctrl+B"), mayRebake,
                   [&tasks](DocumentView& view) { commands::rebake(view, tasks, Destination::usual); });
    add(menu, {"rebakeAs", tr("Rebake to &another file…")}, tr("Ctrl+Shift+B"), mayRebake,
        [&tasks](DocumentView& view) { commands::rebake(view, tasks, Destination::ask); });
    QMenu* targets = menu->addMenu(tr("Bake for &target"));
    m_conditions.emplace_back(targets->menuAction(),
                              needs([](Document& it) { return !it.archive().capabilities().lacksShaderCode(); },
                                    "The file holds no shader code."));
    const auto addTarget = [&](const QString& caption, std::string_view name) {
        add(targets, {qs(name), caption + "…"}, {}, isIdle, [&tasks, name, open](DocumentView& view) {
            commands::bakeForTarget(view, tasks, std::string(name), open);
        });
    };
    for (const MachineTarget& target : machineTargets)
        addTarget(qs(target.label), target.name);
    addTarget(tr("Bytecode"), pso::bytecodeTarget);
    const auto mayBakeCache = [isIdle](Document& it) {
        return it.archive().capabilities().hasSpirv ? isIdle(it)
                                                    : tr("A driver's cache can be baked only for Vulkan pipelines.");
    };
    const auto mayUseGpu = [isIdle](Document& it) {
        return it.archive().capabilities().hasShaderCode ? isIdle(it)
                                                         : tr("This file holds no shader code to try on a GPU.");
    };
    add(targets, {"thisGpu", tr("This GPU, with its driver's cache…")}, {}, mayBakeCache,
        [&tasks, open](DocumentView& view) { commands::bakeForThisGpu(view, tasks, open); });
    m_actions.tryOnGpu = add(menu, {"tryOnThisGpu", tr("Try on this &GPU")}, tr("Ctrl+G"), mayUseGpu,
                             [&tasks](DocumentView& view) { commands::tryOnThisGpu(view, tasks); });
    add(menu, {"chooseGpu", tr("Choose the GP&U…")}, {}, [this] { commands::chooseGpu(m_window, m_window.tasks()); });
    menu->addSeparator();
    add(menu, {"compareArchive", tr("Compare &with another archive…")}, {}, always, &DocumentView::compareWithArchive);
    add(menu, {"merge", tr("&Merge with…")}, {}, isIdle,
        [&tasks, open](DocumentView& view) { commands::merge(view, tasks, open); });
    add(menu, {"prune", tr("Pru&ne unused parts…")}, {}, isIdle,
        [&tasks, open](DocumentView& view) { commands::prune(view, tasks, open); });
    menu->addSeparator();
    m_actions.repair = add(menu, {"repair", tr("Re&pair…")}, {},
                           needs([](Document& it) { return anyErrors(it.archive().findings); }, "Nothing is damaged."),
                           [&tasks, open](DocumentView& view) { commands::repair(view, tasks, open); });
    m_actions.openSiblings = add(menu, {"addSiblingFiles", tr("Open with the capture's other file&s…")}, {}, hasFiles,
                                 [open](DocumentView& view) { commands::openWithSiblings(view, open); });
    m_actions.checkFreshness = add(menu, {"checkAgainstRecipe", tr("&Check against a recipe…")}, {}, hasFiles,
                                   [&tasks](DocumentView& view) { commands::checkFreshness(view, tasks); });
    menu->addSeparator();
    m_actions.extract = add(menu, {"extract", tr("E&xtract components…")}, {}, hasSelection, commands::extract);
    m_actions.explain = add(menu, {"explain", tr("&Explain a failed load…")}, {}, always, commands::explain);
}

void Menus::buildHelpMenu(QMenu* menu)
{
    add(menu, {"manual", tr("&Manual")}, QKeySequence::HelpContents, [this] { showManual(&m_window); });
    add(menu, {"about", tr("&About PSO Kiln")}, {}, [this] {
        QMessageBox::about(&m_window, tr("About PSO Kiln"),
                           tr("<b>PSO Kiln %1</b><p>An inspector and editor for archives of GPU pipeline state "
                              "objects.</p><p>Console blobs cannot be opened: their layout is not public.</p>")
                               .arg(KILN_VERSION));
    });
    add(menu, {"aboutQt", tr("About &Qt")}, {}, QApplication::aboutQt);
}

void Menus::buildToolBar()
{
    QToolBar* bar = m_window.addToolBar(tr("Toolbar"));
    bar->setMovable(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({16, 16});
    const std::pair<QAction*, const char*> buttons[] = {{m_new, "new"},
                                                        {m_open, "open"},
                                                        {m_record, "record"},
                                                        {m_save, "save"},
                                                        {nullptr, nullptr},
                                                        {m_back, "back"},
                                                        {m_forward, "forward"},
                                                        {m_undo, "undo"},
                                                        {m_redo, "redo"},
                                                        {nullptr, nullptr},
                                                        {m_actions.newVariant, "variant"},
                                                        {m_rebake, "rebake"}};
    for (const auto& [action, iconName] : buttons) {
        if (!action) {
            bar->addSeparator();
            continue;
        }
        action->setIcon(icon(iconName));
        bar->addAction(action);
    }
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    bar->addActions({m_docks[DocumentView::DockId::problems], m_docks[DocumentView::DockId::log]});
    m_new->setIconText(tr("New"));
    m_record->setIconText(tr("Record"));
    m_undo->setIconText(tr("Undo"));
    m_redo->setIconText(tr("Redo"));
    m_actions.applyPreset->setIcon(icon("preset"));
}

void Menus::refresh()
{
    DocumentView* view = m_window.currentView();
    for (const auto& [action, condition] : m_conditions) {
        const QString reason = !view ? tr("Open a file first.")
                               : !view->document().archive().holdsPipelines() && needsPipelines(*action)
                                   ? tr("A driver's cache has no pipelines to work on.")
                                   : condition(view->document());
        action->setEnabled(reason.isEmpty());
        action->setToolTip(asToolTip(reason));
    }
    for (std::size_t i = 0; QAction * action : m_docks)
        action->setChecked(view && view->isDockOpen(static_cast<DocumentView::DockId>(i++)));
    m_undo->setText(tr("&Undo %1").arg(view ? view->document().undoStack().undoText() : "").trimmed());
    m_redo->setText(tr("&Redo %1").arg(view ? view->document().undoStack().redoText() : "").trimmed());
    const bool knowsOutput = view && !view->document().output().empty();
    m_rebake->setText(knowsOutput ? tr("&Rebake to %1").arg(asCaption(qs(fileName(view->document().output()))))
                                  : tr("&Rebake…"));
    if (m_rebake->isEnabled())
        m_rebake->setToolTip(asToolTip(tr("Write the archive, verify it, and only then replace the old file.")));
}

} // namespace psokiln::ui
