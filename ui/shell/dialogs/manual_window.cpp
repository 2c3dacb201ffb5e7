#include "ui/shell/dialogs/manual_window.h"

#include "ui/support/layouts.h"
#include "ui/support/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QDialog>
#include <QLayout>
#include <QPushButton>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace psokiln::ui {
namespace {

class ManualBrowser : public QTextBrowser {
public:
    /// Qt gives the headings of Markdown no anchors.
    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override
    {
        QTextBrowser::doSetSource(name, type);
        for (QTextBlock block = document()->begin(); block.isValid() && name.hasFragment(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0 && block.text().toLower().replace(' ', '-') == name.fragment())
                verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()));
        }
    }

    /// Markdown has no way to fit a picture to the page.
    QVariant loadResource(int type, const QUrl& name) override
    {
        constexpr int pageWidth = 820;
        QVariant content = QTextBrowser::loadResource(type, name);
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
    window->setLayout(column({row({back, {}}), {browser, 1}}, spacing::page));
    resizeWithinScreen(*window, {880, 700});
    window->show();
}

} // namespace psokiln::ui
