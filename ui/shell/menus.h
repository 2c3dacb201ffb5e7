#pragma once

#include "ui/shell/document_view.h"
#include "ui/support/text.h"

class QToolBar;

namespace psokiln::ui {

class MainWindow;

/// The window's menus and toolbar: what each command is called, when it is available, and what it calls.
class Menus : public QObject {
public:
    explicit Menus(MainWindow& window);

    const Actions& actions() const { return m_actions; }
    QAction* newAction() const { return m_new; }
    QAction* openAction() const { return m_open; }
    QAction* recordAction() const { return m_record; }
    QAction* sampleAction() const { return m_sample; }
    QAction* damagedSampleAction() const { return m_damagedSample; }

    /// Brings every action up to date with the current document.
    void refresh();

    /// The theme that was last chosen.
    static void applySavedTheme();

private:
    /// Gives the reason why a command cannot be used now. Empty if it can.
    using Condition = std::function<QString(Document&)>;
    using Command = std::function<void(DocumentView&)>;

    QAction* add(QMenu* menu, const Caption& caption, const QKeySequence& shortcut, std::function<void()> command);
    QAction* add(QMenu* menu, const Caption& caption, const QKeySequence& shortcut, Condition condition,
                 Command command);
    QMenu* addPresetMenu(QMenu* menu, const Caption& caption,
                         const std::function<void(DocumentView&, const Preset&)>& command);

    void buildFileMenu(QMenu* menu);
    void buildEditMenu(QMenu* menu);
    void buildViewMenu(QMenu* menu);
    void buildVariantMenu(QMenu* menu);
    void buildArchiveMenu(QMenu* menu);
    void buildHelpMenu(QMenu* menu);
    void buildToolBar();

    MainWindow& m_window;
    Actions m_actions{};
    QAction* m_new = nullptr;
    QAction* m_open = nullptr;
    QAction* m_record = nullptr;
    QAction* m_sample = nullptr;
    QAction* m_damagedSample = nullptr;
    QAction* m_save = nullptr;
    QMenu* m_editMenu = nullptr;
    QMenu* m_viewMenu = nullptr;
    QAction* m_undo = nullptr;
    QAction* m_redo = nullptr;
    QAction* m_back = nullptr;
    QAction* m_forward = nullptr;
    QAction* m_rebake = nullptr;
    pso::EnumArray<DocumentView::DockId, QAction*, 4> m_docks{};
    std::vector<std::pair<QAction*, Condition>> m_conditions;
};

} // namespace psokiln::ui
