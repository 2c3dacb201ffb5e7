#pragma once

class QWidget;

/// The commands that use this machine's GPU.
namespace psokiln::ui {

class DocumentView;
class Tasks;

namespace commands {

/// Creates every pipeline in the worker. Times become a column, and failures findings.
void tryOnThisGpu(DocumentView& view, Tasks& tasks);
/// Asks which GPU previews and tries should use, and remembers it.
void chooseGpu(QWidget& window, Tasks& tasks);
/// Goes back to the one that was chosen last time.
void restoreGpuChoice();

} // namespace commands
} // namespace psokiln::ui
