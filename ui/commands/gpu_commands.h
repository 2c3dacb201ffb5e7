#pragma once

#include "integrity/engine_dump.h"

class QWidget;

/// What has to do with a GPU, or with an engine that ran on one.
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

/// Opens at the diagnosis. Without an archive, it goes by the dump alone.
Result<> showDump(QWidget& parent, const EngineDump& dump, const Archive* archive);

} // namespace commands
} // namespace psokiln::ui
