#include "ui/pages/shader/editor.h"

#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

#include <QDesktopServices>
#include <QInputDialog>
#include <QProcess>
#include <QSettings>
#include <QUrl>

namespace psokiln::ui {
namespace {

constexpr auto editorKey = "editor";

/// The command is split before the file's name goes in, so that the name stays one argument whatever is in it.
bool startEditor(const QString& command, const QString& file, int line)
{
    const QString withLine = QString(command).replace("{line}", QString::number(line));
    if (command.contains("://"))
        return QDesktopServices::openUrl(
            QUrl(QString(withLine).replace("{file}", QUrl::toPercentEncoding(file, "/:"))));
    QStringList words = QProcess::splitCommand(withLine + (command.contains("{file}") ? "" : " {file}"));
    words.replaceInStrings("{file}", file);
    const QString program = words.takeFirst();
    return QProcess::startDetached(program, words);
}

} // namespace

bool chooseEditor(QWidget& parent)
{
    QStringList commands{QSettings().value(editorKey).toString(),
                         "vscode://file/{file}:{line}",
                         "rider64 --line {line} {file}",
                         "notepad++ -n{line} {file}",
                         "subl {file}:{line}",
                         "kate --line {line} {file}"};
    commands.removeAll(QString());
    commands.removeDuplicates();
    bool accepted = false;
    const QString chosen = QInputDialog::getItem(&parent, tr("Choose the text editor"),
                                                 tr("The command or link that opens {file} at {line} in your editor:"),
                                                 commands, 0, true, &accepted)
                               .trimmed();
    if (!accepted || chosen.isEmpty())
        return false;
    QSettings().setValue(editorKey, chosen);
    return true;
}

void openInEditor(QWidget& parent, const Path& file, int line)
{
    if (!QSettings().contains(editorKey) && !chooseEditor(parent))
        return;
    for (QString command = QSettings().value(editorKey).toString();
         !startEditor(command, pathText(absolutePath(file)), line); command = QSettings().value(editorKey).toString()) {
        if (!ask(&parent, tr("The editor did not start."), tr("The command was: %1").arg(command),
                 {{"chooseEditor", tr("Choose another…")}}) ||
            !chooseEditor(parent))
            return;
    }
}

} // namespace psokiln::ui
