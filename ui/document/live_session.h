#pragma once

#include "live/recorder.h"
#include "live/wishes.h"
#include "ui/document/document.h"
#include "ui/support/calculation.h"

#include <QElapsedTimer>
#include <QTimer>

namespace psokiln::ui {

/// Joins a document to the game that it is being recorded from: pipelines and frames come in, and the edits and the
/// selection go out.
class LiveSession : public QObject {
    Q_OBJECT

public:
    /// `earlierEdits` are those that the run was started with. Each becomes the document's when its pipeline arrives.
    LiveSession(Document& document, std::shared_ptr<live::Recorder> recorder, live::Request earlierEdits,
                QObject* parent);

    live::Spotlight spotlight() const { return m_spotlight; }
    void setSpotlight(live::Spotlight spotlight);
    /// Otherwise a change in what is being drawn waits longer, since each one refreshes every page.
    void watchDrawing(bool isWatched) { m_watchesDrawing = isWatched; }
    /// The game goes on running, as it would have without edits.
    void stop();

    /// "Recording: 1,200 frames".
    QString progress() const;
    /// Why the game does not show the selection or an edit as asked, or why the file is behind. Often empty.
    QString problem() const;

Q_SIGNALS:
    void changed();
    void ended();

private:
    void poll();
    void takePipelines();
    void follow(const std::shared_ptr<const Archive>& recorded);
    void findEdits();
    void sendWishes();

    Document& m_document;
    std::shared_ptr<live::Recorder> m_recorder;
    std::shared_ptr<const void> m_pause;
    live::Request m_earlierEdits;
    live::Request m_edits;
    live::Spotlight m_spotlight = live::Spotlight::off;
    bool m_watchesDrawing = false;
    std::optional<std::uint64_t> m_shownRevision;
    std::vector<PipelineIndex> m_shownAsDrawn;
    QElapsedTimer m_sinceShown;
    QTimer m_polling;
    Calculation m_findingEdits{this};
    Tasks m_finishing{this};
};

} // namespace psokiln::ui
