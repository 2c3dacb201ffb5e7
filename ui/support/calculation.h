#pragma once

#include "ui/support/tasks.h"

namespace psokiln::ui {

/// Looking at each of so many things would hold up the window.
constexpr bool areMany(std::size_t count)
{
    return count > 20'000;
}

/// Freeing something of many parts would hold up the window, so another thread does that.
template <typename T> std::shared_ptr<const T> shareLarge(std::unique_ptr<T> large, std::size_t parts)
{
    if (!areMany(parts))
        return large;
    return {large.release(),
            [](const T* unused) { QThreadPool::globalInstance()->start([unused] { delete unused; }); }};
}

/// Finding causes decodes state, so a pipeline counts as this many things.
inline constexpr std::size_t causeWork = 40;

/// Works out what a pane shows: at once if that is quick, so that nothing flickers, and otherwise on another thread.
/// Only the latest request is answered, and it cancels the one before. At most one runs at a time.
class Calculation : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// A count for work that is never quick.
    static constexpr std::size_t slow = SIZE_MAX;

    /// `work` looks at `count` things, and must keep them alive. `show` gets what it returns, on the GUI thread.
    /// Long work may take a Job, which is cancelled when its result is no longer wanted.
    template <typename Work, typename Show> void start(std::size_t count, Work work, Show show)
    {
        if constexpr (std::invocable<Work>) {
            start(count, [work = std::move(work)](Job&) { return work(); }, std::move(show));
        } else {
            using Shown = Result<std::invoke_result_t<Work, Job&>>;
            abandon();
            if (Job job; !areMany(count)) {
                show(work(job));
                return;
            }
            m_tasks.run(
                this, [work = std::move(work)](Job& job) { return Shown(tl::in_place, work(job)); },
                [this, show = std::move(show)](Shown result) {
                    if (result)
                        show(std::move(*result));
                    else if (result.error().code != Code::cancelled)
                        Q_EMIT failed(result.error());
                });
        }
    }

    /// Nothing that was asked for so far will be shown.
    void abandon() { m_tasks.cancelAll(); }

Q_SIGNALS:
    void failed(const psokiln::Error& error);

private:
    Tasks m_tasks{this, Tasks::Order::inTurn};
};

} // namespace psokiln::ui
