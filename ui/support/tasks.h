#pragma once

#include "model/job.h"

#include <QHash>
#include <QObject>

class QThread;

namespace psokiln::ui {

/// Runs slow work off the GUI thread.
class Tasks : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;
    ~Tasks() override;

    /// `work` gets a Job and returns a Result. `done` gets that Result on the GUI thread, unless `context` is gone.
    template <typename Work, typename Done> void run(QObject* context, Work work, Done done)
    {
        using Outcome = std::invoke_result_t<Work, Job&>;
        const auto outcome = std::make_shared<Outcome>(fail(Code::overLimit, "There is not enough memory for this."));
        start(
            context, [outcome, work = std::move(work)](Job& job) { *outcome = work(job); },
            [outcome, done = std::move(done)] { done(std::move(*outcome)); });
    }

    bool isBusy() const { return !m_running.empty(); }
    void cancelAll();

Q_SIGNALS:
    void progressed(const QString& step, int percent);
    void busyChanged(bool busy);

private:
    void start(QObject* context, std::function<void(Job&)> work, std::function<void()> done);

    QHash<QThread*, std::shared_ptr<Job>> m_running;
};

} // namespace psokiln::ui
