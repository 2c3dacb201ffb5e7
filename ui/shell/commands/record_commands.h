#pragma once

namespace psokiln::ui {

class MainWindow;

namespace commands {

/// Asks for a program and starts it. Its recording opens in a tab once the first pipeline has arrived.
void recordProgram(MainWindow& window);

} // namespace commands
} // namespace psokiln::ui
