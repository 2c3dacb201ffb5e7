#include "ui/pages/list/column_menu.h"

#include "state/state_summary.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"

#include <QMenu>

namespace psokiln::ui {

void addColumnChoices(QMenu& menu, const SnapshotPtr& snapshot, const std::function<bool(const std::string&)>& isChosen,
                      const std::function<void(const Column&)>& choose)
{
    constexpr std::size_t mostChoices = 1000; // Only a file of countless extras has more.
    QHash<std::pair<QMenu*, QString>, QMenu*> submenus;
    const auto submenu = [&](QMenu* parent, const QString& title) {
        QMenu*& known = submenus[{parent, title}];
        if (submenus.size() == 1 && !known)
            menu.addSeparator();
        return known ? known : known = parent->addMenu(title);
    };
    const std::span<const std::string> names = snapshot->columnNames();
    for (const std::string& name : names.first(std::min(names.size(), mostChoices))) {
        const Field* field = pso::findField(name);
        QMenu* parent = &menu;
        std::string title;
        if (field) {
            const bool isOfStage = pso::stageOf(field->slot).has_value();
            parent = submenu(parent, isOfStage                             ? tr("Shaders")
                                     : field->type == FieldType::component ? qs(label(Slot::options))
                                                                           : qs(label(field->slot)));
            parent = field->section.empty() || isOfStage ? parent : submenu(parent, qs(field->section));
            title = field->section.empty() || isOfStage ? titleOfPath(name) : field->label;
        } else if (name.starts_with("extra.")) {
            parent = submenu(parent, tr("Other stored values"));
            title = titleOfPath(name);
        } else {
            title = findColumn(snapshot->archive(), name).value().title;
        }
        QAction* action = withName(qs(name), parent->addAction(asCaption(qs(title))));
        action->setCheckable(true);
        action->setChecked(isChosen(name));
        QObject::connect(action, &QAction::triggered, &menu, [=] {
            if (const auto column = findColumn(snapshot->archive(), name))
                choose(*column);
        });
    }
}

} // namespace psokiln::ui
