#include "ui/widgets/export_file.h"

#include "ui/document/document.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"
#include "workspace/exports.h"

#include <QAction>
#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QImage>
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

void offerPicture(QWidget& widget, const std::function<QImage()>& take)
{
    const auto save = [&widget, take] {
        QBuffer png;
        take().save(&png, "png");
        if (const auto path = askWhereToSave(&widget, tr("Save picture"), "picture.png", tr("Picture (*.png)"), "png"))
            exportFile(widget, exportTo(*path), png.data().toStdString());
    };
    widget.setContextMenuPolicy(Qt::ActionsContextMenu);
    withName("copyPicture",
             widget.addAction(tr("Copy picture"), &widget, [take] { QApplication::clipboard()->setImage(take()); }));
    withName("savePicture", widget.addAction(tr("Save picture…"), &widget, save));
}

} // namespace psokiln::ui
