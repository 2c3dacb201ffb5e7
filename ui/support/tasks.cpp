#include "ui/support/tasks.h"

#include "ui/support/text.h"

#include <QApplication>
#include <QDeadlineTimer>
#include <QTimer>

#ifdef Q_OS_LINUX
#include <unistd.h>
#endif

namespace psokiln::ui {
namespace {

constexpr std::chrono::milliseconds retryInterval(50);

/// Work on every core would slow the window. Linux ignores QThread's priority, but lets one thread be nice.
void giveWayToWindow()
{
#ifdef Q_OS_LINUX
    [[maybe_unused]] thread_local const int niceness = nice(5);
#endif
}

} // namespace

Tasks::Tasks(QObject* parent, Order order) : QObject(parent)
{
    m_threads.setThreadPriority(QThread::LowPriority);
    m_threads.setMaxThreadCount(order == Order::together ? 64 : 1);
    // An idle thread ends, because only then can other threads use the memory that it has freed.
    m_threads.setExpiryTimeout(order == Order::onOneThread ? -1 : 0);
}

Tasks::~Tasks()
{
    for (const auto& [number, running] : m_running)
        running.job->cancel();
    m_threads.waitForDone();
}

void Tasks::cancelAll()
{
    // All are stopped before any is told, because being told may open a dialog.
    std::vector<int> stopped;
    for (const auto& [number, running] : m_running) {
        if (running.job->cancel())
            stopped.push_back(number);
    }
    for (const int number : stopped)
        end(number, true);
}

void Tasks::finishAll()
{
    for (m_threads.waitForDone(); !m_running.empty(); m_threads.waitForDone())
        end(m_running.begin()->first, false);
}

void Tasks::start(QObject* context, std::function<void(Job&)> work, std::function<void(bool)> done)
{
    // A progress bar paints at once for each value, and a quick step has a hundred.
    const auto report = [this, shown = std::string_view(), next = QDeadlineTimer()](std::string_view step,
                                                                                    int percent) mutable {
        if (std::exchange(shown, step) == step && !next.hasExpired())
            return;
        next.setRemainingTime(std::chrono::milliseconds(50));
        Q_EMIT progressed(qs(step), percent);
    };
    const auto job = std::make_shared<Job>(report);
    const int number = ++m_started;
    // Cancelling the job ends its workers too.
    m_running[number] = {job, context, std::move(done),
                         connect(context, &QObject::destroyed, this, [job] { job->cancel(); })};
    Q_EMIT busyChanged(true);
    m_threads.start([this, number, job, work = std::move(work)]() mutable {
        giveWayToWindow();
        if (const auto own = std::exchange(work, {}); !job->isCancelled())
            own(*job);
        QMetaObject::invokeMethod(this, [this, number] { deliver(number); });
    });
}

bool Tasks::mustWait() const
{
    return m_waitsForDialogs && QApplication::activeModalWidget();
}

void Tasks::deliver(int number)
{
    if (mustWait())
        QTimer::singleShot(retryInterval, this, [this, number] { deliver(number); });
    else
        end(number, false);
}

void Tasks::end(int number, bool wasCancelled)
{
    if (!m_running.contains(number))
        return;
    const Running ended = std::move(m_running.extract(number).mapped());
    disconnect(ended.cancelsWithContext);
    Q_EMIT busyChanged(isBusy());
    if (ended.context)
        ended.done(wasCancelled);
}

void Tasks::spread(std::function<bool()> step)
{
    auto* turns = new QTimer(this);
    connect(turns, &QTimer::timeout, this, [this, turns, step = std::move(step)] {
        turns->setInterval(mustWait() ? retryInterval : std::chrono::milliseconds(0));
        if (mustWait() || step())
            return;
        turns->stop();
        turns->deleteLater();
        --m_spreading;
        Q_EMIT busyChanged(isBusy());
    });
    ++m_spreading;
    Q_EMIT busyChanged(true);
    turns->start();
}

} // namespace psokiln::ui
