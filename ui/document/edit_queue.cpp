#include "ui/document/edit_queue.h"

namespace psokiln::ui {

EditQueue::EditQueue(QObject* parent) : QObject(parent)
{
    m_tasks.waitForDialogs();
}

void EditQueue::add(std::function<Step()> begin)
{
    m_waiting.push_back(std::move(begin));
    startNext();
}

void EditQueue::startNext()
{
    while (!isBusy() && !m_waiting.empty()) {
        Step step = m_waiting.front()();
        m_waiting.pop_front();
        if (!step.isSlow) {
            step.work()();
            continue;
        }
        m_tasks.run(
            this, [work = std::move(step.work)](Job&) { return Result<Outcome>(work()); },
            [this](const Result<Outcome>& outcome) {
                outcome.value()();
                startNext();
            });
    }
}

} // namespace psokiln::ui
