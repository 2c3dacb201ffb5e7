#pragma once

#include "base/files.h"

#include <QObject>
#include <QStringList>

class QFontMetrics;
class QLabel;

/// Names come from users' files, and Qt takes what looks like markup as markup. These keep it text.
namespace psokiln::ui {

inline QString qs(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QStringList qsList(const auto& texts)
{
    QStringList list;
    for (const auto& text : texts)
        list.append(qs(text));
    return list;
}

/// Translates text in functions outside any QObject.
inline QString tr(const char* text)
{
    return QObject::tr(text);
}

QString asToolTip(const QString& plain);

/// For menus, buttons and tabs, where an ampersand marks a shortcut.
QString asCaption(QString plain);

/// Lets a word that is wider than `width` wrap between its parts, as at an underscore or a capital.
QString breakable(const QString& text, const QFontMetrics& metrics, int width);

/// Wraps, and never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
QLabel* headingLabel(const QString& text = {});
/// For the line that opens a page, and answers its question.
QLabel* titleLabel(const QString& text = {});
QLabel* dimLabel(const QString& text = {});

/// What a button or a menu item shows, and the object name that stays when that is reworded.
struct Caption {
    QString name;
    QString text;
};

} // namespace psokiln::ui
