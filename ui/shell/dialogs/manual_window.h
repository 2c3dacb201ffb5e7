#pragma once

class QWidget;

namespace psokiln::ui {

/// Opens the guide in a window of its own, from which links lead to the rest of the manual.
void showManual(QWidget* parent);

} // namespace psokiln::ui
