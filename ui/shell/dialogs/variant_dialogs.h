#pragma once

#include "recipe/presets.h"

#include <QString>

class QWidget;

namespace psokiln::ui {

/// A preset with a reason against it cannot be ticked. Empty if the user cancels.
std::vector<Preset> askForPresets(QWidget* parent, const std::vector<Preset>& presets,
                                  const std::function<QString(const Preset&)>& reasonAgainst);

struct NewName {
    QString name;
    bool includesVariants = false;
};
/// `variants` is how many are named after it.
std::optional<NewName> askForName(QWidget* parent, const QString& name, std::size_t variants);

} // namespace psokiln::ui
