#pragma once

#include "ui/shell/commands/proposals.h"

/// What the Archive menu does about damage and mismatches.
namespace psokiln::ui::commands {

/// Previews the repair of the first damaged file, writes it if the user agrees, and opens the result.
void repair(DocumentView& view, Tasks& tasks, const OpenFiles& open);

void extract(DocumentView& view);
void explain(DocumentView& view);
void checkFreshness(DocumentView& view, Tasks& tasks);

/// Opens the document's files together with others that the user picks, which may hold its missing records.
void openWithSiblings(DocumentView& view, const OpenFiles& open);

} // namespace psokiln::ui::commands
