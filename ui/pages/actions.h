#pragma once

#include <functional>
#include <vector>

class QAction;
class QMenu;
class QToolButton;

namespace psokiln::ui {

class Document;

/// The window's commands that pages offer too, as buttons and in context menus. They act on the current document.
struct Actions {
    QAction* newVariant;
    QAction* editShaders;
    QAction* duplicate;
    QAction* rename;
    QAction* remove;
    QAction* matrix;
    QAction* fold;
    QAction* compare;
    QAction* extract;
    QAction* explain;
    QAction* tryOnGpu;
    QAction* repair;
    QAction* checkFreshness;
    QAction* saveReport;
    QAction* openSiblings;
    QMenu* applyPreset;
    QMenu* variantFromPreset;
    QMenu* copyState;
    QAction* pasteState;
    std::function<std::vector<Document*>()> openDocuments; ///< In the order of their tabs.
};

QToolButton* buttonFor(QAction* action);

} // namespace psokiln::ui
