#pragma once

#include "device/preview.h"
#include "ui/support/tasks.h"

#include <QImage>

namespace psokiln::ui {

QImage imageOf(const Picture& picture);

/// Draws a document's previews, on one thread and in one worker process, which ends with it.
class Previewer : public QObject {
public:
    explicit Previewer(QObject* parent = nullptr);
    ~Previewer() override;

    /// As Tasks::run(), but `work` gets the device before its Job.
    template <typename Work, typename Done> void run(QObject* context, Work work, Done done)
    {
        const auto withDevice = [this, work = std::move(work)](Job& job) {
            return work(m_device ? *m_device : m_device.emplace(), job);
        };
        m_tasks.run(context, withDevice, std::move(done));
    }
    /// Calls `then` once all that has been asked for so far is drawn and shown.
    void afterQueue(QObject* context, std::function<void()> then);

private:
    std::optional<PreviewDevice> m_device; // Only the tasks' thread touches it.
    Tasks m_tasks{this, Tasks::Order::onOneThread};
};

} // namespace psokiln::ui
