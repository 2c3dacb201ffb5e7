#include "ui/shell/commands/record_commands.h"

#include "ui/shell/dialogs/record_dialog.h"
#include "ui/shell/document_view.h"
#include "ui/shell/main_window.h"
#include "ui/support/text.h"
#include "ui/widgets/banner.h"

namespace psokiln::ui::commands {
namespace {

/// A recording that has no pipeline yet, and so no file and no tab. The window's banner stands for it.
class AwaitedRecording : public QObject {
public:
    AwaitedRecording(MainWindow& window, std::shared_ptr<live::Recorder> recorder, live::Request edits)
        : QObject(&window), m_window(window), m_recorder(std::move(recorder)), m_edits(std::move(edits))
    {
        m_polling.callOnTimeout(this, [this] { poll(); });
        m_polling.start(std::chrono::milliseconds(100));
        announce();
    }

private:
    void announce()
    {
        const std::vector<std::string>& command = m_recorder->options().command;
        m_window.banner().showMessage(
            Severity::note,
            command.empty()
                ? ui::tr("Waiting for a launcher to start a Vulkan program with PSO Kiln's variables…")
                : ui::tr("Waiting for %1 to make its first pipeline…").arg(qs(fileName(toPath(command.front())))));
        m_window.banner().offer(ui::tr("Stop"), [self = QPointer(this)] {
            if (self)
                self->finish();
        });
    }

    void poll()
    {
        const live::Recorder::Status status = m_recorder->status();
        if (status.isSaved) {
            m_window.open({m_recorder->options().output}, [recorder = m_recorder, edits = m_edits](DocumentView& view) {
                view.followRecording(recorder, edits);
            });
            m_polling.stop();
            deleteLater();
        } else if (status.saveError || m_recorder->hasProgramEnded()) {
            finish();
        } else if (m_window.banner().isHidden()) { // There would be no other way to stop.
            announce();
        }
    }

    void finish()
    {
        m_polling.stop();
        if (const Result<> finished = m_recorder->finish())
            m_window.open({m_recorder->options().output});
        else
            m_window.banner().showError(finished.error());
        deleteLater();
    }

    MainWindow& m_window;
    std::shared_ptr<live::Recorder> m_recorder;
    live::Request m_edits;
    QTimer m_polling;
};

} // namespace

void recordProgram(MainWindow& window)
{
    Document* current = window.currentView() ? &window.currentView()->document() : nullptr;
    Job job;
    if (current)
        current->finishEdits();
    live::Request edits =
        current ? live::editsOf(current->snapshot()->project, job).value_or(live::Request()) : live::Request();
    RecordDialog dialog(&window, edits.wishes.empty() ? QString() : current->title());
    if (dialog.exec() != QDialog::Accepted)
        return;
    if (!dialog.wantsEdits())
        edits = {};
    FileVersions inUse;
    for (const Document* document : window.findChildren<Document*>())
        inUse.add(document->workingCopy().files());
    if (auto recorder = live::Recorder::start(dialog.options(), edits.wishes, inUse))
        new AwaitedRecording(window, std::move(*recorder), std::move(edits));
    else
        window.banner().showError(recorder.error());
}

} // namespace psokiln::ui::commands
