#include "ui/dialogs/manual_window.h"

#include "ui/support/layouts.h"

#include <QDialog>
#include <QLayout>
#include <QPushButton>
#include <QTextBrowser>

namespace psokiln::ui {
namespace {

class ManualBrowser : public QTextBrowser {
public:
    /// Markdown has no way to fit a picture to the page.
    QVariant loadResource(int type, const QUrl& name) override
    {
        constexpr int pageWidth = 820;
        const QVariant content = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource)
            return content;
        return QImage::fromData(content.toByteArray()).scaledToWidth(pageWidth, Qt::SmoothTransformation);
    }
};

} // namespace

void showManual(QWidget* parent)
{
    auto* browser = named(QObject::tr("Manual page"), new ManualBrowser);
    auto* back = new QPushButton(QObject::tr("Back"));
    back->setEnabled(false);
    back->setAutoDefault(false);
    QObject::connect(back, &QPushButton::clicked, browser, &QTextBrowser::backward);
    QObject::connect(browser, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    browser->setSource(QUrl("qrc:/docs/guide.md"));

    auto* window = new QDialog(parent);
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->setWindowTitle(QObject::tr("PSO Kiln manual"));
    window->setLayout(column({row({back, {}}), {browser, 1}}, 8));
    window->resize(880, 700);
    window->show();
}

} // namespace psokiln::ui
