#include "ui/support/tasks.h"

#include "ui/support/text.h"

#include <QApplication>
#include <QDeadlineTimer>
#include <QThread>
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
    std::ignore = nice(5);
#endif
}

} // namespace

Tasks::~Tasks()
{
    requestStop();
    for (QThread* thread : findChildren<QThread*>())
        thread->wait();
}

void Tasks::requestStop()
{
    for (const Running& running : std::as_const(m_running))
        running.job->cancel();
}

void Tasks::cancelAll()
{
    // All are stopped before any is told, because being told may open a dialog.
    QList<QThread*> stopped = m_running.keys();
    stopped.removeIf([this](QThread* thread) { return !m_running[thread].job->cancel(); });
    for (QThread* thread : stopped)
        finish(thread, true);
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
    QThread* thread = QThread::create([job, work = std::move(work)] {
        giveWayToWindow();
        work(*job);
    });
    thread->setParent(this);
    m_running.insert(thread, {job, context, std::move(done)});
    connect(thread, &QThread::finished, this, [this, thread] { deliver(thread); });
    connect(context, &QObject::destroyed, thread, [job] { job->cancel(); }); // With that, its workers end too.
    Q_EMIT busyChanged(true);
    thread->start(QThread::LowPriority);
}

bool Tasks::mustWait() const
{
    return m_waitsForDialogs && QApplication::activeModalWidget();
}

void Tasks::deliver(QThread* thread)
{
    if (mustWait()) {
        QTimer::singleShot(retryInterval, this, [this, thread] { deliver(thread); });
        return;
    }
    finish(thread, false);
    thread->deleteLater();
}

void Tasks::finish(QThread* thread, bool wasCancelled)
{
    if (!m_running.contains(thread))
        return;
    const Running ended = m_running.take(thread);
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
