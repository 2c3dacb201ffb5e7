#include "ui/widgets/export_file.h"

#include "ui/document/document.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

#include <QWidget>

namespace psokiln::ui {

bool exportFile(QWidget& origin, const Output& output, std::string_view text)
{
    Job job;
    for (QWidget* widget = &origin; widget; widget = widget->parentWidget()) {
        if (const auto* document = widget->findChild<Document*>({}, Qt::FindDirectChildrenOnly))
            job.files() = document->workingCopy().files();
    }
    const Result<> written = writeFile(output, pso::asBytes(text), job);
    if (!written)
        ask(&origin, tr("Nothing was exported."), qs(written.error().message), {{"close", tr("Close")}});
    return written.has_value();
}

} // namespace psokiln::ui
