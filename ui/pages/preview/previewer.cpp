#include "ui/pages/preview/previewer.h"

#include <QPointer>

namespace psokiln::ui {

Previewer::Previewer(QObject* parent) : QObject(parent)
{
    m_pool.setMaxThreadCount(1);
    m_pool.setExpiryTimeout(-1);
}

Previewer::~Previewer()
{
    m_job.cancel();
    m_pool.clear();
    m_pool.start([this] { m_device.reset(); });
    m_pool.waitForDone();
}

void Previewer::draw(QObject* context, std::vector<Subject> subjects, const View& view,
                     std::function<void(const Result<Preview>&)> done)
{
    m_pool.start([this, alive = QPointer(context), subjects = std::move(subjects), view, done = std::move(done)] {
        if (!m_device)
            m_device.emplace();
        auto drawn = catchingExceptions([&] { return m_device->draw(subjects, view, &m_job); });
        QMetaObject::invokeMethod(this, [alive, done, preview = std::move(drawn)] {
            if (alive)
                done(preview);
        });
    });
}

} // namespace psokiln::ui
