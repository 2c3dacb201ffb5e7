#include "ui/support/text.h"

#include "ui/support/theme.h"

#include <QLabel>
#include <QRegularExpression>

namespace psokiln::ui {

QString asToolTip(const QString& plain)
{
    return plain.isEmpty() ? plain : "<qt>" + plain.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString asCaption(QString plain)
{
    return plain.replace('&', "&&");
}

QString breakable(const QString& text, const QFontMetrics& metrics, int width)
{
    static const QRegularExpression joint(R"((?<=[[:alnum:]])(?=_)|(?<=[a-z])(?=[A-Z])|(?<=[.,:/])|(?<=.)(?=\+))");
    // The mark of an unbaked edit stays with its name.
    QStringList words = (text.endsWith(" *") ? text.chopped(2) + "\u00a0*" : text).split(' ');
    for (QString& word : words) {
        if (metrics.horizontalAdvance(word) > width)
            word.replace(joint, QStringLiteral("\u200b"));
    }
    return words.join(' ');
}

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40); // One long name must not widen the window.
    label->setText(text);
    return label;
}

QLabel* headingLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setFont(fontOf(TextStyle::heading));
    return label;
}

QLabel* titleLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setFont(fontOf(TextStyle::title));
    return label;
}

QLabel* dimLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace psokiln::ui
