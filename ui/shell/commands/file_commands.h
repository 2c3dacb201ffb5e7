#pragma once

#include "ui/shell/commands/integrity_commands.h"
#include "ui/shell/document_view.h"
#include "ui/support/tasks.h"

/// Saving and rebaking.
namespace psokiln::ui::commands {

enum class Destination : std::uint8_t { usual, ask };

/// False if the user cancelled or it failed.
bool saveRecipe(DocumentView& view, Destination destination);

void rebake(DocumentView& view, Tasks& tasks, Destination destination);
/// These two write another file, and open it. The document stays as it is.
void bakeForTarget(DocumentView& view, Tasks& tasks, const std::string& target, const OpenFiles& open);

void bakeForThisGpu(DocumentView& view, Tasks& tasks, const OpenFiles& open);
/// Asks about edits that closing would lose. False if the document must stay open.
bool confirmClose(DocumentView& view);

} // namespace psokiln::ui::commands
