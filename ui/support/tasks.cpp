#include "ui/support/tasks.h"

#include "ui/support/text.h"

#include <QPointer>
#include <QThread>

namespace psokiln::ui {

Tasks::~Tasks()
{
    cancelAll();
    for (QThread* thread : m_running.keys())
        thread->wait();
}

void Tasks::cancelAll()
{
    for (const auto& job : std::as_const(m_running))
        job->cancel();
}

void Tasks::start(QObject* context, std::function<void(Job&)> work, std::function<void()> done)
{
    const auto job =
        std::make_shared<Job>([this](std::string_view step, int percent) { Q_EMIT progressed(qs(step), percent); });
    QThread* thread = QThread::create([job, work = std::move(work)] {
        try {
            work(*job);
        } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the outcome says so until it is replaced
        }
    });
    thread->setParent(this);
    m_running.insert(thread, job);
    connect(thread, &QThread::finished, this, [this, thread, alive = QPointer(context), done = std::move(done)] {
        m_running.remove(thread);
        Q_EMIT busyChanged(isBusy());
        if (alive)
            done();
        thread->deleteLater();
    });
    Q_EMIT busyChanged(true);
    thread->start();
}

} // namespace psokiln::ui
