#pragma once

class QAction;
class QMenu;
class QToolButton;

namespace psokiln::ui {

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
};

QToolButton* buttonFor(QAction* action);

} // namespace psokiln::ui
