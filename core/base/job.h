#pragma once

#include "base/file_versions.h"
#include "base/result.h"

#include <atomic>
#include <functional>
#include <utility>

namespace psokiln {

/// Lets slow work report its progress, lets another thread cancel it, and remembers the files that it has used.
class Job {
public:
    /// Called on the working thread whenever the step or the percentage changes.
    using Observer = std::function<void(std::string_view step, int percent)>;
    using NameObserver = std::function<void(std::vector<std::string> names)>;

    Job() = default;
    explicit Job(Observer observer) : m_observer(std::move(observer)) {}

    /// True if the work will now change no file, however long it takes to notice. False if it is too late.
    bool cancel() { return decide(Fate::cancelled); }
    bool isCancelled() const { return m_fate == Fate::cancelled; }
    static tl::unexpected<Error> cancellation() { return fail(Code::cancelled, "Cancelled. Nothing was changed."); }

    /// `step` must be a literal. Fails once the job is cancelled.
    Result<> advance(std::string_view step, std::uint64_t done, std::uint64_t total)
    {
        const int percent = total ? static_cast<int>(100 * done / total) : 100;
        if (m_observer && (percent != m_percent || step != m_step))
            m_observer(m_step = step, m_percent = percent);
        return isCancelled() ? cancellation() : Result<>();
    }

    /// Comes before the first change to a user's file. Unless it fails, the job can no longer be cancelled.
    Result<> passPointOfNoReturn() { return decide(Fate::committed) ? Result<>() : cancellation(); }

    /// What the job has read and written. No output may destroy one of these. Only for the job's own thread.
    FileVersions& files() { return m_files; }
    const FileVersions& files() const { return m_files; }

    /// For showing some of a large file's pipelines while the rest is read. It is called at most once, on any thread.
    void observeFirstNames(NameObserver observer) { m_nameObserver = std::move(observer); }
    bool wantsFirstNames() const { return m_nameObserver != nullptr; }
    void announceFirstNames(std::vector<std::string> names) { std::exchange(m_nameObserver, {})(std::move(names)); }

private:
    enum class Fate : std::uint8_t { open, cancelled, committed };

    bool decide(Fate fate)
    {
        Fate found = Fate::open;
        return m_fate.compare_exchange_strong(found, fate) || found == fate;
    }

    FileVersions m_files;
    Observer m_observer;
    NameObserver m_nameObserver;
    std::atomic<Fate> m_fate = Fate::open;
    std::string_view m_step;
    int m_percent = -1;
};

/// What `work` returns, with anything that it throws as the error. Every thread and every command starts in this.
template <std::invocable Work> std::invoke_result_t<Work> catchingExceptions(Work&& work)
try {
    return std::forward<Work>(work)();
} catch (const std::bad_alloc&) {
    return fail(Code::overLimit, "There is not enough memory for this.");
} catch (const std::exception& error) {
    return fail(Code::internalError, std::string("PSO Kiln met a fault of its own: ") + error.what() + '.');
}

} // namespace psokiln
