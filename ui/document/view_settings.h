#pragma once

#include "base/files.h"

#include <QVariantMap>

/// What the window remembers between runs.
namespace psokiln::ui {

/// How a file was last looked at. Empty if it was not, or too many others have been since.
QVariantMap savedViewOf(const Path& file);
void saveViewOf(const Path& file, QVariantMap view);

struct OpenTabs {
    std::vector<std::vector<Path>> documents;
    int current = 0;

    /// Leaves out the tabs whose files are gone.
    static OpenTabs saved();
    void save() const;
};

} // namespace psokiln::ui
