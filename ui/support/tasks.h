#pragma once

#include "base/job.h"

#include <QPointer>
#include <QThreadPool>

#include <map>

namespace psokiln::ui {

/// Runs slow work off the GUI thread. All background work of the window goes through one of these.
class Tasks : public QObject {
    Q_OBJECT

public:
    enum class Order : std::uint8_t {
        together,
        inTurn,      ///< One at a time, in the order that they were given.
        onOneThread, ///< In turn, for tasks that share something which belongs to its thread, such as a process.
    };

    explicit Tasks(QObject* parent = nullptr, Order order = Order::together);
    ~Tasks() override;

    /// `work` gets a Job and returns a Result. `done` gets that Result on the GUI thread, unless `context` is gone.
    /// What `work` captures is destroyed on its own thread.
    template <typename Work, typename Done> void run(QObject* context, Work work, Done done)
    {
        using Outcome = std::invoke_result_t<Work, Job&>;
        const auto outcome = std::make_shared<Outcome>(Job::cancellation());
        start(
            context,
            [outcome, work = std::move(work)](Job& job) {
                Outcome result = catchingExceptions([&] { return work(job); });
                if (!job.isCancelled()) // Otherwise it is freed here, out of the way.
                    *outcome = std::move(result);
            },
            [outcome, done = std::move(done)](bool wasCancelled) {
                done(wasCancelled ? Outcome(Job::cancellation()) : std::move(*outcome));
            });
    }

    /// For work that only the GUI thread may do: calls `step` once in each turn of the event loop, until it gives
    /// false.
    void spread(std::function<bool()> step);

    bool isBusy() const { return !m_running.empty() || m_spreading > 0; }

    /// Ends each task at once, unless it has begun to replace a file. Its thread winds down unseen.
    void cancelAll();
    /// Waits for every task and hands over its result, those that are started meanwhile included.
    void finishAll();

    /// From now on no result or step comes while a modal dialog is open. The code that opened the dialog is waiting on
    /// the stack, and must find its document as it left it.
    void waitForDialogs() { m_waitsForDialogs = true; }

Q_SIGNALS:
    void progressed(const QString& step, int percent);
    void busyChanged(bool busy);

private:
    struct Running {
        std::shared_ptr<Job> job;
        QPointer<QObject> context;
        std::function<void(bool wasCancelled)> done;
        QMetaObject::Connection cancelsWithContext;
    };

    void start(QObject* context, std::function<void(Job&)> work, std::function<void(bool wasCancelled)> done);
    bool mustWait() const;
    void deliver(int number);
    void end(int number, bool wasCancelled);

    std::map<int, Running> m_running; // Numbered as they were started.
    int m_started = 0;
    int m_spreading = 0;
    bool m_waitsForDialogs = false;
    QThreadPool m_threads;
};

} // namespace psokiln::ui
