#pragma once

#include "device/preview.h"
#include "ui/support/tasks.h"

namespace psokiln::ui {

/// Draws a document's previews, on one thread and in one worker process, which ends with it.
class Previewer : public QObject {
public:
    explicit Previewer(QObject* parent = nullptr);
    ~Previewer() override;

    /// `done` is called on the GUI thread, unless `context` is gone.
    void draw(QObject* context, std::vector<Subject> subjects, const View& view,
              std::function<void(const Result<Preview>&)> done);

private:
    std::optional<PreviewDevice> m_device; // Only the tasks' thread touches it.
    Tasks m_tasks{this, Tasks::Order::onOneThread};
};

} // namespace psokiln::ui
