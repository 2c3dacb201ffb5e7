#include "ui/document/previewer.h"

namespace psokiln::ui {

QImage imageOf(const Picture& picture)
{
    return QImage(picture.pixels.front().data(), picture.width, picture.height, QImage::Format_RGBX8888).copy();
}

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

void Previewer::afterQueue(QObject* context, std::function<void()> then)
{
    const auto nothing = [](Job&) { return Result<>(); };
    m_tasks.run(context, nothing, [then = std::move(then)](const Result<>& waited) {
        if (waited)
            then();
    });
}

} // namespace psokiln::ui
