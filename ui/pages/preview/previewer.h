#pragma once

#include "device/preview.h"

#include <QObject>
#include <QThreadPool>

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
    Job m_job; // Cancelled at the end, so that a shader that hangs does not hold up closing.
    std::optional<PreviewDevice> m_device; // Only the pool's thread touches it.
    QThreadPool m_pool;
};

} // namespace psokiln::ui
