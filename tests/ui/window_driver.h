#pragma once

#include "support/fixtures.h"
#include "ui/shell/document_view.h"
#include "ui/shell/main_window.h"

#include <QRegularExpression>
#include <QTreeView>

namespace psokiln::test {

using PageId = ui::DocumentView::PageId;

/// Works the real window with clicks and keys. Every item model in it is under a model tester.
class WindowDriver {
public:
    /// Names a folder that takes the place of a fresh one for recovery copies and the sample.
    static constexpr auto homeVariable = "KILN_TEST_HOME";

    WindowDriver();

    ui::MainWindow& window() { return m_window; }
    ui::Document& document() { return m_window.currentView()->document(); }
    const Archive& archive() { return document().archive(); }

    /// By dropping the file on the window.
    void open(const Path& path);
    static void drop(QWidget& target, const Path& file);
    void waitUntilIdle();
    /// With a large archive, they fill in after the window is idle.
    void waitForPanes();
    /// The tasks that fill panes. Those that draw previews and keep recovery copies have names, and are left out.
    QList<ui::Tasks*> paneTasks() const { return m_window.findChildren<ui::Tasks*>(QRegularExpression("^$")); }

    /// By object name, in the current document or else anywhere in the window.
    template <typename Widget> Widget& find(const QString& name, QWidget* within = nullptr)
    {
        Widget* found = (within                   ? within
                         : m_window.currentView() ? static_cast<QWidget*>(m_window.currentView())
                                                  : &m_window)
                            ->template findChild<Widget*>(name);
        found = found ? found : m_window.findChild<Widget*>(name);
        if (!found)
            throw std::runtime_error("The window has no " + name.toStdString());
        return *found;
    }
    QString text(const QString& label, QWidget* within = nullptr);
    QString message();

    /// False if it is refused.
    bool edit(const std::function<Result<>(RecipeEditor&)>& apply);
    void press(const QKeySequence& keys);
    /// Clicks through the menu bar to an action, and on through a menu that fills as it opens: {"applyPreset",
    /// "x-ray"}.
    void chooseMenu(const QStringList& names);
    void chooseFromButton(const QString& button, const QString& name);
    void chooseFromContextMenu(QAbstractItemView& view, const QModelIndex& index, const QString& name);
    void showPage(PageId page);
    void type(QWidget& widget, const QString& text);

    QModelIndex rowOf(const QAbstractItemView& view, const QString& text, int column = 0) const;
    void click(QAbstractItemView& view, const QModelIndex& index, Qt::KeyboardModifiers modifiers = {});
    void select(const QString& pipeline, Qt::KeyboardModifiers modifiers = {});
    /// The text of one column of every row without children, top to bottom.
    static QStringList leaves(const QAbstractItemView& view, int column = 0);
    /// In the inspector.
    QModelIndex fieldCell(const QString& path, int column = 1);
    void chooseValue(const QString& path, const QString& label);

    /// Handles the next modal dialogs, in the order that these are called.
    void onDialog(std::function<void(QWidget& dialog)> handle);
    void answer(const QString& button);
    void pickFile(const Path& path);
    static void clickButton(QWidget& within, const QString& name);

private:
    /// Takes the settings and the sample's working copy.
    struct Home : Scratch {
        Home();
    };

    void chooseFrom(QWidget* menu, const QStringList& names);
    void handleDialog();

    Home m_home;
    ui::MainWindow m_window;
    std::vector<std::function<void(QWidget&)>> m_handlers;
    QWidget* m_handled = nullptr;
};

} // namespace psokiln::test
