#pragma once

#include "model/finding.h"

#include <atomic>
#include <functional>

namespace psokiln {

/// Lets slow work report its progress, and lets another thread cancel it.
class Job {
public:
    /// Called on the working thread whenever the step or the percentage changes.
    using Observer = std::function<void(std::string_view step, int percent)>;

    Job() = default;
    explicit Job(Observer observer) : m_observer(std::move(observer)) {}

    void cancel() { m_cancelled = true; }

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
    Observer m_observer;
    std::atomic<bool> m_cancelled = false;
    std::string_view m_step;
    int m_percent = -1;
};

} // namespace psokiln
