#pragma once

#include "base/path.h"

class QWidget;

/// The user's own text editor.
namespace psokiln::ui {

/// Asks for its command line, and remembers that. False if the user cancels.
bool chooseEditor(QWidget& parent);

/// The first time, and whenever the editor does not start, it asks which to use.
void openInEditor(QWidget& parent, const Path& file, int line);

} // namespace psokiln::ui
