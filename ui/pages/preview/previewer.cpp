#include "ui/pages/preview/previewer.h"

namespace psokiln::ui {

Previewer::Previewer(QObject* parent) : QObject(parent)
{
    m_tasks.setObjectName("previews");
}

Previewer::~Previewer()
{
    m_tasks.cancelAll(); // A shader that hangs must not hold up closing.
    const auto endWorker = [this](Job&) {
        m_device.reset();
        return Result<>();
    };
    m_tasks.run(this, endWorker, [](const Result<>&) {});
    m_tasks.finishAll();
}

void Previewer::draw(QObject* context, std::vector<Subject> subjects, const View& view,
                     std::function<void(const Result<Preview>&)> done)
{
    const auto work = [this, subjects = std::move(subjects), view](Job& job) {
        return (m_device ? *m_device : m_device.emplace()).draw(subjects, view, &job);
    };
    m_tasks.run(context, work, std::move(done));
}

} // namespace psokiln::ui
