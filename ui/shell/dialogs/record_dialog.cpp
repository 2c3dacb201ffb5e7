#include "ui/shell/dialogs/record_dialog.h"

#include "formats/psoa/psoa.h"
#include "ui/support/layouts.h"
#include "ui/support/theme.h"
#include "ui/widgets/prompts.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QDateTime>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QRadioButton>
#include <QSettings>
#include <QStandardPaths>

namespace psokiln::ui {
namespace {

constexpr auto programKey = "record/program";
constexpr auto argumentsKey = "record/arguments";
constexpr auto startFolderKey = "record/folder";
constexpr auto outputFolderKey = "record/outputFolder";
constexpr auto launcherKey = "record/usesLauncher";

/// Explorer's "Copy as path" adds quotes.
Path pathIn(const QLineEdit& field)
{
    return pathOf(QDir::fromNativeSeparators(field.text().trimmed().remove('"')));
}

QLayout* withBrowsing(QLineEdit* field, std::function<std::optional<Path>()> choose)
{
    auto* browse = new QPushButton(tr("Choose…"));
    browse->setAutoDefault(false);
    QObject::connect(browse, &QPushButton::clicked, field, [field, choose = std::move(choose)] {
        if (const auto path = choose())
            field->setText(QDir::toNativeSeparators(pathText(*path)));
    });
    return row({{field, 1}, browse});
}

} // namespace

RecordDialog::RecordDialog(QWidget* parent, const QString& edited)
    : QDialog(parent),
      m_startsIt(withName("startsIt", new QRadioButton(tr("&Start this program")))),
      m_program(named(tr("Program"), new QLineEdit(QSettings().value(programKey).toString()))),
      m_arguments(named(tr("Arguments"), new QLineEdit(QSettings().value(argumentsKey).toString()))),
      m_folder(named(tr("Start in"), new QLineEdit(QSettings().value(startFolderKey).toString()))),
      m_output(named(tr("Record to"), new QLineEdit)),
      m_edits(withName("withEdits", new QCheckBox(tr("Start with the &edits of %1").arg(asCaption(edited)))))
{
    m_arguments->setPlaceholderText(tr("-vulkan for Unreal, -force-vulkan for Unity"));
    m_folder->setPlaceholderText(tr("The program's folder"));
    auto* own = new QFormLayout;
    own->addRow(tr("Program"), withBrowsing(m_program, [this] {
                    return askForFile(this, tr("The program to record"), pathIn(*m_program).parent_path(),
                                      isWindows ? tr("Programs (*.exe *.bat *.cmd)") : tr("All files (*)"));
                }));
    own->addRow(tr("Arguments"), m_arguments);
    own->addRow(tr("Start in"),
                withBrowsing(m_folder, [this] { return askForFolder(this, tr("Start in"), pathIn(*m_folder)); }));
    QWidget* ownPart = widgetWith(own);

    auto* launcher = withName("usesLauncher",
                              new QRadioButton(tr("Wait for a program that a &launcher starts with these variables")));
    auto* variables =
        named(tr("Variables"), new QPlainTextEdit(qs(live::describe(live::variablesFor(live::launcherAddress())))));
    variables->setReadOnly(true);
    variables->setTabChangesFocus(true);
    variables->setFixedHeight(5 * fontMetrics().lineSpacing());
    auto* copy = withName("copyVariables", new QPushButton(tr("Copy")));
    copy->setAutoDefault(false);
    QWidget* launcherPart = widgetWith(row({{variables, 1}, column({copy, {}})}, spacing::page));

    auto* output = new QFormLayout;
    output->addRow(tr("Record to"), withBrowsing(m_output, [this] {
                       const auto path =
                           askWhereToSave(this, tr("Record to"), pathIn(*m_output), filterFor(psoa::format), "psoa");
                       if (path) // It is then no longer ours to rename.
                           disconnect(m_program, &QLineEdit::textChanged, this, &RecordDialog::suggestOutput);
                       return path;
                   }));
    m_edits->setChecked(!edited.isEmpty());
    QPushButton* start = finishDialog(*this, tr("Record a program"),
                                      column({m_startsIt,
                                              ownPart,
                                              launcher,
                                              launcherPart,
                                              output,
                                              m_edits,
                                              dimLabel(tr("The program has to use Vulkan. Record only your own builds: "
                                                          "anti-cheat software may take any layer for a cheat.")),
                                              {}}),
                                      tr("Record"));
    m_edits->setVisible(!edited.isEmpty());
    resizeWithinScreen(*this, {680, sizeHint().height()});

    const auto refresh = [=, this] {
        ownPart->setEnabled(m_startsIt->isChecked());
        launcherPart->setEnabled(!m_startsIt->isChecked());
        start->setEnabled(!pathIn(*m_output).empty() && !(m_startsIt->isChecked() && pathIn(*m_program).empty()));
    };
    (QSettings().value(launcherKey).toBool() ? launcher : m_startsIt)->setChecked(true);
    connect(m_startsIt, &QRadioButton::toggled, this, refresh);
    connect(m_program, &QLineEdit::textChanged, this, refresh);
    connect(m_output, &QLineEdit::textChanged, this, refresh);
    connect(m_program, &QLineEdit::textChanged, this, &RecordDialog::suggestOutput);
    connect(copy, &QPushButton::clicked, this,
            [variables] { QApplication::clipboard()->setText(variables->toPlainText()); });
    suggestOutput();
    m_program->setFocus();
}

/// With the time in its name, no recording replaces another.
void RecordDialog::suggestOutput()
{
    if (m_output->isModified())
        return;
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    const QDir folder(
        QSettings().value(outputFolderKey, QDir(documents).exists() ? documents : QDir::homePath()).toString());
    const QString program = pathText(pathIn(*m_program).stem());
    m_output->setText(QDir::toNativeSeparators(
        folder.filePath((program.isEmpty() ? "recording" : program) +
                        QDateTime::currentDateTime().toString("-yyyy-MM-dd-HHmmss") + ".psoa")));
}

live::RecordOptions RecordDialog::options() const
{
    live::RecordOptions options{.output = absolutePath(pathIn(*m_output))};
    if (!m_startsIt->isChecked())
        return options;
    const Path typed = pathIn(*m_program);
    const Path program = typed.has_parent_path() ? absolutePath(typed) : typed; // A bare name is looked for on PATH.
    options.command = mapped(QProcess::splitCommand(m_arguments->text()), &QString::toStdString);
    options.command.insert(options.command.begin(), toUtf8(program));
    options.folder = pathIn(*m_folder).empty() ? program.parent_path() : pathIn(*m_folder);
    return options;
}

bool RecordDialog::wantsEdits() const
{
    return m_edits->isChecked();
}

void RecordDialog::accept()
{
    QSettings settings;
    settings.setValue(programKey, m_program->text());
    settings.setValue(argumentsKey, m_arguments->text());
    settings.setValue(startFolderKey, m_folder->text());
    settings.setValue(outputFolderKey, pathText(options().output.parent_path()));
    settings.setValue(launcherKey, !m_startsIt->isChecked());
    QDialog::accept();
}

} // namespace psokiln::ui
