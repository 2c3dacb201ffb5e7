#pragma once

#include "ui/shell/document_view.h"
#include "ui/support/tasks.h"

/// Making pipelines, and whole projects, from shader files.
namespace psokiln::ui::commands {

void newPipeline(DocumentView& view, Tasks& tasks);

/// Why the selection's shaders cannot be changed. Empty if they can.
QString whyNoShaderEdit(Document& document);
void editShaders(DocumentView& view, Tasks& tasks);

/// Proposes a pipeline from the files. `open` gets the project that was saved, unless the user adds to `current`.
void newProject(QWidget& window, DocumentView* current, Tasks& tasks, const std::vector<Path>& files,
                const std::function<void(const Path&)>& open);

/// Compiles the entry's new combinations, and then puts it in the place of `earlier`.
void changeFeatures(DocumentView& view, Tasks& tasks, const PipelineEntry& earlier, const PipelineEntry& entry);

} // namespace psokiln::ui::commands
