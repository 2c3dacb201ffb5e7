#pragma once

#include "model/finding.h"

#include <atomic>
#include <functional>
#include <utility>

namespace psokiln {

/// Lets slow work report its progress, and lets another thread cancel it.
class Job {
public:
    /// Called on the working thread whenever the step or the percentage changes.
    using Observer = std::function<void(std::string_view step, int percent)>;

    Job() = default;
    explicit Job(Observer observer) : m_observer(std::move(observer)) {}

    void cancel() { m_cancelled = true; }

    /// For showing the first pipelines of a large file while the rest is read. They are not checked yet.
    using NameObserver = std::function<void(std::vector<std::string> names)>;
    void observeNames(NameObserver observer) { m_nameObserver = std::move(observer); }
    bool wantsNames() const { return m_nameObserver && m_announced < mostAnnounced; }

    void announce(std::string name)
    {
        m_names.push_back(std::move(name));
        if (++m_announced % namesAtOnce == 0)
            m_nameObserver(std::exchange(m_names, {}));
    }

    /// `step` must be a literal. Fails once the job is cancelled.
    Result<> advance(std::string_view step, std::uint64_t done, std::uint64_t total)
    {
        const int percent = total ? static_cast<int>(100 * done / total) : 100;
        if (m_observer && (percent != m_percent || step != m_step))
            m_observer(m_step = step, m_percent = percent);
        if (m_cancelled)
            return fail(Code::cancelled, "Cancelled. Nothing was changed.");
        return {};
    }

private:
    static constexpr std::size_t namesAtOnce = 500;
    static constexpr std::size_t mostAnnounced = 20 * namesAtOnce;

    Observer m_observer;
    NameObserver m_nameObserver;
    std::vector<std::string> m_names;
    std::size_t m_announced = 0;
    std::atomic<bool> m_cancelled = false;
    std::string_view m_step;
    int m_percent = -1;
};

} // namespace psokiln
