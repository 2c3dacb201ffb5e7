#pragma once

#include "base/output.h"

class QImage;
class QWidget;

namespace psokiln::ui {

/// Writes a report, a listing or a table, unless that would destroy a file of the document that `origin` is a part of.
/// False, after telling the user why, if it fails.
bool exportFile(QWidget& origin, const Output& output, std::string_view text);

/// Gives a widget a context menu that copies and saves the picture that `take` gives.
void offerPicture(QWidget& widget, const std::function<QImage()>& take);

} // namespace psokiln::ui
