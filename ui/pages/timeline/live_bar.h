#pragma once

#include "ui/document/live_session.h"

#include <QWidget>

namespace psokiln::ui {

class PipelinePane;

/// Stands above a document for as long as it is being recorded: what the game does with the selection, and why not.
class LiveBar : public QWidget {
public:
    LiveBar(LiveSession& session, PipelinePane& pipelines);
};

} // namespace psokiln::ui
