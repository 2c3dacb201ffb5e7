#pragma once

#include "operations/bake.h"
#include "ui/shell/document_view.h"

namespace psokiln::ui::commands {

using OpenFiles = std::function<void(const std::vector<Path>&)>;

/// The text of a report, shortened in the middle so that it fits a question.
QString inBrief(const Report& report);

/// Asks where to write, suggesting `stem` with the format's extension. Then it writes, and opens the result.
void writeProposal(DocumentView& view, Tasks& tasks, const operations::Proposal& proposal, const Path& stem,
                   const OpenFiles& open);

} // namespace psokiln::ui::commands
