#pragma once

#include "base/files.h"
#include "report/export.h"

class QWidget;

namespace psokiln::ui {

/// Writes a report, a listing or a table, unless that would destroy a file of the document that `origin` is a part of.
/// False, after telling the user why, if it fails.
bool exportFile(QWidget& origin, const Path& path, std::string_view text, Export kind = Export::other);

} // namespace psokiln::ui
