#include "ui/widgets/export_file.h"

#include "report/export.h"
#include "ui/document/document.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

#include <QWidget>

namespace psokiln::ui {

bool exportFile(QWidget& origin, const Path& path, std::string_view text, Export kind)
{
    Job job;
    for (QWidget* widget = &origin; widget; widget = widget->parentWidget()) {
        if (const auto* document = widget->findChild<Document*>({}, Qt::FindDirectChildrenOnly))
            job.files() = document->workingCopy().files();
    }
    const Result<> written = psokiln::exportFile({path}, pso::asBytes(text), job, kind);
    if (!written)
        ask(&origin, tr("Nothing was exported."), qs(written.error().message), {{"close", tr("Close")}});
    return written.has_value();
}

} // namespace psokiln::ui
