#pragma once

#include "ui/support/tasks.h"

#include <deque>

namespace psokiln::ui {

/// Carries out a document's edits in order: quick ones at once, and slow ones on another thread.
class EditQueue : public QObject {
public:
    /// Runs on the GUI thread, once the work is done.
    using Outcome = std::function<void()>;
    struct Step {
        std::function<Outcome()> work; ///< May run on any thread. It must not throw.
        bool isSlow = false;
    };

    explicit EditQueue(QObject* parent);

    /// `begin` is called when all that was added earlier has taken effect.
    void add(std::function<Step()> begin);
    bool isBusy() const { return m_tasks.isBusy(); }
    /// Waits until every edit has taken effect.
    void finish() { m_tasks.finishAll(); }

private:
    void startNext();

    std::deque<std::function<Step()>> m_waiting;
    Tasks m_tasks{this};
};

} // namespace psokiln::ui
