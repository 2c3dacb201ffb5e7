#pragma once

#include "ui/shell/document_view.h"
#include "ui/support/tasks.h"

/// Bringing a document up to date with its files. Its edits are merged in, and only conflicts are put to the user.
namespace psokiln::ui::commands {

void reload(DocumentView& view, Tasks& tasks);
/// Reloads unasked, or offers to where the user has edits that the change may bear on.
void followChangeOnDisk(DocumentView& view, Tasks& tasks, const DiskChanges& changes);

/// Leaves out any change to `ignored`. `done` gets Code::cancelled if the user declines to settle a conflict.
void reloadThen(DocumentView& view, Tasks& tasks, const Path& ignored, std::function<void(const Result<>&)> done);
/// The same on this thread, for a command that cannot wait.
Result<> reloadNow(DocumentView& view);

/// `done` is called if it succeeds.
void restoreEdits(DocumentView& view, Tasks& tasks, const UnsavedEdits& edits, std::function<void()> done);

} // namespace psokiln::ui::commands
