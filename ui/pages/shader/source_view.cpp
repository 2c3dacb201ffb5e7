#include "ui/pages/shader/source_view.h"

#include "ui/pages/shader/code_view.h"
#include "ui/pages/shader/editor.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/banner.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace psokiln::ui {

SourceView::SourceView()
    : m_files(named(tr("Source file"), new QComboBox)),
      m_error(named(tr("Compile error"), new Banner)),
      m_text(named(tr("Source"), new CodeView(CodeView::Content::source)))
{
    m_files->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* edit = withName("openInEditor", new QPushButton(tr("Open in editor")));
    edit->setToolTip(tr("Open this file at the cursor's line. When you save it, PSO Kiln compiles it again."));
    setLayout(column({row({m_files, {}, edit}), {m_text, 1}, m_error}, spacing::tight));
    connect(edit, &QPushButton::clicked, this, [this] {
        openInEditor(*this, pathOf(m_files->currentData().toString()), m_text->textCursor().blockNumber() + 1);
    });
    connect(m_files, &QComboBox::activated, this, &SourceView::showCurrentFile);
}

void SourceView::showFiles(std::vector<Path> files, const std::string& entryPoint, std::vector<SourceMessage> errors)
{
    const std::pair entry(files.empty() ? Path() : files[0], entryPoint);
    const bool isAnother = std::exchange(m_entryPoint, entry) != entry;
    const QString shown = m_files->currentData().toString();
    const int scrolled = m_text->verticalScrollBar()->value();
    m_errors = std::move(errors);
    for (const SourceMessage& error : m_errors) {
        if (!std::ranges::count(files, error.file))
            files.push_back(error.file);
    }
    m_files->clear();
    for (const Path& file : files)
        m_files->addItem(qs(fileName(file)), pathText(file));
    const int wanted = m_files->findData(!m_errors.empty() ? pathText(m_errors[0].file)
                                         : isAnother       ? QString()
                                                           : shown);
    m_files->setCurrentIndex(std::max(wanted, 0));
    showCurrentFile();

    const QRegularExpression definition(R"(^\w.*\b)" + QRegularExpression::escape(qs(entryPoint)) + R"(\s*\()");
    if (!m_errors.empty())
        m_text->goToLine(m_errors[0].line);
    else if (isAnother)
        m_text->goToLine(m_text->document()->find(definition, 0, QTextDocument::FindCaseSensitively).blockNumber() + 1);
    else
        m_text->verticalScrollBar()->setValue(scrolled);
}

void SourceView::showCurrentFile()
{
    constexpr std::size_t mostShown = 1U << 20;
    const Path file = pathOf(m_files->currentData().toString());
    const Result<SharedBytes> bytes = file.empty() ? SharedBytes() : readFile(file);
    m_files->setToolTip(asToolTip(pathText(file)));
    m_text->setPlainText(bytes ? qs(pso::asText(bytes->view()).substr(0, mostShown)) : qs(bytes.error().message));

    constexpr qsizetype mostListed = 3;
    std::vector<int> lines;
    QStringList messages;
    for (const SourceMessage& error : m_errors) {
        if (error.file == file)
            lines.push_back(error.line);
        messages.append(
            tr("%1, line %2: %3").arg(qs(fileName(error.file)), QString::number(error.line), qs(error.text)));
    }
    m_text->markErrors(lines);
    if (messages.isEmpty())
        m_error->hide();
    else
        m_error->showError({Code::cannotCompile, messages.mid(0, mostListed).join('\n').toStdString()});
}

} // namespace psokiln::ui
