#pragma once

#include "ui/shell/commands/proposals.h"

/// Merging and pruning. Each writes a new file, and opens it.
namespace psokiln::ui::commands {

void merge(DocumentView& view, Tasks& tasks, const OpenFiles& open);
void prune(DocumentView& view, Tasks& tasks, const OpenFiles& open);

} // namespace psokiln::ui::commands
