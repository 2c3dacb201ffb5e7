#include "ui/shell/recovery_banner.h"

#include "ui/document/autosave.h"
#include "ui/shell/commands/reload_commands.h"
#include "ui/shell/document_view.h"
#include "ui/shell/main_window.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

namespace psokiln::ui {

RecoveryBanner::RecoveryBanner(MainWindow& window)
    : m_window(window), m_waiting(RecoveryCopy::adoptAbandoned(Autosave::folder()))
{
    setParent(&window);
    offerNext();
}

void RecoveryBanner::offerNext()
{
    if (m_waiting.empty()) {
        hide();
        return;
    }
    const std::vector<Path> paths = m_waiting.back()->opened();
    showMessage(Severity::note, tr("PSO Kiln closed unexpectedly, with unsaved edits to %1.")
                                    .arg(paths.empty() ? tr("a file") : qs(fileName(paths.front()))));
    offer(tr("Restore the edits"), [this] { restore(); });
}

void RecoveryBanner::restore()
{
    // This stays if their files are gone, or have changed too much to take them.
    showMessage(
        Severity::warning,
        tr("The edits have not been restored yet. They are kept in %1").arg(pathText(m_waiting.back()->path())));
    const auto discard = [this] {
        m_waiting.back()->discard();
        m_waiting.pop_back();
        offerNext();
    };
    offer(tr("Discard…"), [this, discard] {
        if (ask(this, tr("Discard the unsaved edits?"), tr("They are in no other file."),
                {{"discardEdits", tr("Discard edits")}}))
            discard();
    });
    m_window.open(m_waiting.back()->opened(), [this, discard, count = m_waiting.size()](DocumentView& view) {
        if (m_waiting.size() != count)
            return;
        const auto edits = m_waiting.back()->edits(view.document().recipe().folder);
        if (!view.document().check(edits))
            return;
        commands::restoreEdits(view, m_window.tasks(), *edits, [this, &view, discard, count] {
            Q_EMIT view.document().recoveryCopyWanted();
            if (m_waiting.size() == count)
                discard();
        });
    });
}

} // namespace psokiln::ui
