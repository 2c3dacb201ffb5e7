#include "ui/commands/export_file.h"

#include "report/export.h"
#include "ui/dialogs/prompts.h"
#include "ui/pages/document_view.h"
#include "ui/support/text.h"

namespace psokiln::ui::commands {

bool exportFile(QWidget& origin, const Path& path, std::string_view text, Export kind)
{
    Job job;
    for (QWidget* widget = &origin; widget; widget = widget->parentWidget()) {
        if (auto* view = qobject_cast<DocumentView*>(widget))
            job.files() = view->document().workingCopy().files();
    }
    const Result<> written = psokiln::exportFile({path}, pso::asBytes(text), job, kind);
    if (!written)
        ask(&origin, tr("Nothing was exported."), qs(written.error().message), {{"close", tr("Close")}});
    return written.has_value();
}

} // namespace psokiln::ui::commands
