#pragma once

#include "ui/document/snapshot.h"

class QMenu;

namespace psokiln::ui {

/// Adds an item for each column that the archive has values for. Fields go into submenus, by group and section.
void addColumnChoices(QMenu& menu, const SnapshotPtr& snapshot, const std::function<bool(const std::string&)>& isChosen,
                      const std::function<void(const Column&)>& choose);

} // namespace psokiln::ui
