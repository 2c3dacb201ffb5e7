#include "ui/document/live_session.h"

#include "base/wording.h"
#include "formats/reading.h"
#include "ui/support/text.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QPointer>

namespace psokiln::ui {
namespace {

/// New pipelines refresh every pane, which would close an open editor or take a row from under a click.
bool isUserBusy()
{
    const QWidget* focused = QApplication::focusWidget();
    const auto isInCell = [](const QWidget* widget) {
        for (; widget && widget->parentWidget(); widget = widget->parentWidget()) {
            const auto* view = qobject_cast<QAbstractItemView*>(widget->parentWidget()->parentWidget());
            if (view && view->viewport() == widget->parentWidget())
                return true;
        }
        return false;
    };
    return QApplication::activePopupWidget() || QApplication::activeModalWidget() ||
           QApplication::mouseButtons() != Qt::NoButton || isInCell(focused);
}

} // namespace

LiveSession::LiveSession(Document& document, std::shared_ptr<live::Recorder> recorder, live::Request earlierEdits,
                         QObject* parent)
    : QObject(parent),
      m_document(document),
      m_recorder(std::move(recorder)),
      m_pause(document.pauseWatching()),
      m_earlierEdits(std::move(earlierEdits)),
      m_edits(m_earlierEdits)
{
    m_finishing.waitForDialogs();
    connect(&document, &Document::changed, this, &LiveSession::findEdits);
    connect(&document.selection(), &Selection::changed, this, &LiveSession::sendWishes);
    connect(&document.undoStack(), &QUndoStack::indexChanged, this, [this] {
        if (m_spotlight != live::Spotlight::solo) // The others would cover up the edit.
            setSpotlight(live::Spotlight::off);
    });
    m_polling.callOnTimeout(this, &LiveSession::poll);
    m_polling.start(std::chrono::milliseconds(250));
    takePipelines();
}

void LiveSession::setSpotlight(live::Spotlight spotlight)
{
    m_spotlight = spotlight;
    sendWishes();
    Q_EMIT changed();
}

void LiveSession::findEdits()
{
    const auto work = [snapshot = m_document.snapshot()](Job& job) { return live::editsOf(snapshot->project, job); };
    m_findingEdits.start(m_document.archive().size(), work, [this](Result<live::Request> edits) {
        if (!m_document.check(edits))
            return;
        m_edits = std::move(*edits);
        std::erase_if(m_earlierEdits.refusals, [this](const auto& it) { return m_edits.wishes.contains(it.first); });
        m_edits.wishes.insert(m_earlierEdits.wishes.begin(), m_earlierEdits.wishes.end());
        m_edits.refusals.insert(m_earlierEdits.refusals.begin(), m_earlierEdits.refusals.end());
        sendWishes();
    });
}

void LiveSession::sendWishes()
{
    live::Wishes wishes = m_edits.wishes;
    addSpotlight(wishes, m_document.archive(), m_document.selection().pipelines(), m_spotlight);
    m_recorder->setWishes(std::move(wishes));
}

void LiveSession::poll()
{
    if (m_recorder->hasProgramEnded()) {
        stop();
        return;
    }
    if (m_recorder->read(&live::Recording::frameCount) != m_document.timeline()->frames.size())
        m_document.setLiveTimeline(std::make_shared<Timeline>(m_recorder->read(&live::Recording::timeline)));
    const bool hasNews = m_recorder->read(&live::Recording::revision) != m_shownRevision;
    const qint64 pauseMs = (hasNews || m_watchesDrawing ? 500 : 10'000) + m_document.archive().size() / 4;
    if (m_sinceShown.hasExpired(pauseMs) && !m_document.isEditing() && !isUserBusy() &&
        (hasNews || m_recorder->read(&live::Recording::drawnNow) != m_shownAsDrawn))
        takePipelines();
    Q_EMIT changed();
}

void LiveSession::takePipelines()
{
    follow(m_recorder->read([this](const live::Recording& recording) {
        m_shownRevision = recording.revision();
        m_shownAsDrawn = recording.drawnNow();
        return std::make_shared<const Archive>(recording.archive());
    }));
    m_sinceShown.start();
}

void LiveSession::follow(const std::shared_ptr<const Archive>& recorded)
{
    m_document.followRecording(recorded);
    const std::map<live::Key, Settings> arrived = live::asEdits(m_earlierEdits.wishes, *recorded);
    if (arrived.empty())
        return;
    const auto apply = [arrived](RecipeEditor& editor) -> Result<> {
        for (const auto& [key, settings] : arrived)
            KILN_CHECK(editor.set(toString(key), settings));
        return {};
    };
    const auto handOver = [self = QPointer(this), arrived] {
        if (self)
            std::erase_if(self->m_earlierEdits.wishes, [&](const auto& it) { return arrived.contains(it.first); });
    };
    m_document.edit({.text = tr("Take the earlier run's edits"),
                     .apply = apply,
                     .onDone = [handOver](const Archive&) { handOver(); },
                     .onRefused = handOver});
}

void LiveSession::stop()
{
    if (!m_polling.isActive())
        return;
    m_polling.stop();
    const auto finish = [recorder = m_recorder](Job& job) -> Result<std::shared_ptr<const Archive>> {
        KILN_CHECK(recorder->finish());
        KILN_TRY(Archive saved, openArchive(std::array{recorder->options().output}, Access::copy, job));
        return std::make_shared<const Archive>(std::move(saved));
    };
    m_finishing.run(this, finish, [this](const Result<std::shared_ptr<const Archive>>& saved) {
        if (saved)
            follow(*saved);
        else
            takePipelines();
        m_document.finishEdits();
        m_document.setLiveTimeline(nullptr);
        if (saved) {
            std::string message = fmt::format("{} The recording is saved as {}.", m_recorder->programTrouble(),
                                              fileName(m_recorder->options().output));
            if (const std::size_t unused = m_earlierEdits.wishes.size(); unused > 0)
                message += fmt::format(" It lacks {} that the earlier run had edits for.", counted(unused, "pipeline"));
            Q_EMIT m_document.succeeded(qs(message).trimmed());
        } else {
            Error error = saved.error();
            error.advice = "The window still has the whole recording. Rebake it to another file.";
            Q_EMIT m_document.failed(error);
        }
        Q_EMIT ended();
    });
    Q_EMIT changed();
}

QString LiveSession::progress() const
{
    if (!m_polling.isActive())
        return tr("Saving…");
    return (m_recorder->status().isConnected ? tr("Recording: %1") : tr("Waiting, after %1"))
        .arg(qs(counted(m_document.timeline()->frames.size(), "frame")));
}

QString LiveSession::problem() const
{
    if (const auto error = m_recorder->status().saveError)
        return qs(error->message);
    const Pipeline* current = m_document.currentPipeline();
    if (current && current->recordedKey() == live::Key())
        return tr("The game does not use this pipeline. To see a change there, edit the one that it made.");
    std::map<live::Key, std::string> reasons = m_edits.refusals;
    reasons.merge(m_recorder->obstacles());
    const Archive& archive = m_document.archive();
    const auto hasReason = [&](PipelineIndex it) { return reasons.contains(archive[it].recordedKey()); };
    if (current && std::ranges::all_of(m_document.selection().pipelines(), hasReason))
        return qs(reasons.at(current->recordedKey()));
    for (PipelineIndex i = 0; i < archive.size() && !reasons.empty(); ++i) {
        const live::Key key = archive[i].recordedKey();
        if (hasReason(i) && (m_edits.wishes.contains(key) || m_edits.refusals.contains(key)))
            return m_document.snapshot()->nameOf(i) + ": " + qs(reasons.at(key));
    }
    return {};
}

} // namespace psokiln::ui
