#pragma once

#include "base/job.h"

#include <future>

namespace psokiln {

/// One for each core, or as many as PSOKILN_THREADS says.
unsigned threadCount();

/// Calls `work` for 0 up to `count` on every core, this thread among them, which also reports the progress.
/// `makeWork` is called once on each thread, so that each can have state of its own.
using IndexedWork = std::function<void(std::size_t index)>;
Result<> forEachInParallel(std::size_t count, std::string_view step, Job& job,
                           const std::function<IndexedWork()>& makeWork);

/// The same for work that has no state of its own, and that cannot be cancelled.
void forEachInParallel(std::size_t count, const IndexedWork& work);

/// Items that are too quick to hand out one by one go in blocks.
inline constexpr std::size_t blockSize = 1024;
constexpr std::size_t blockCount(std::size_t items, std::size_t size = blockSize)
{
    return (items + size - 1) / size;
}

struct Block {
    std::size_t number;
    std::size_t first;
    std::size_t end;

    static Block of(std::size_t number, std::size_t items, std::size_t size = blockSize)
    {
        return {number, number * size, std::min(items, (number + 1) * size)};
    }
    std::size_t size() const { return end - first; }
};

/// Each thread calls a copy of `work`, so what that captures by value is the thread's own.
using BlockWork = std::function<void(const Block&)>;
Result<> forEachBlock(std::size_t items, std::string_view step, Job& job, const BlockWork& work,
                      std::size_t size = blockSize);

/// What `valueOf` gives for 0 up to `count`, worked out on every core.
auto tabulate(std::size_t count, const auto& valueOf)
{
    using Value = decltype(valueOf(0));
    static_assert(!std::same_as<Value, bool>, "Threads cannot share a vector of bits.");
    std::vector<Value> values(count);
    Job uncancellable;
    std::ignore = forEachBlock(count, {}, uncancellable, [&](const Block& block) {
        for (std::size_t i = block.first; i < block.end; ++i)
            values[i] = valueOf(static_cast<std::uint32_t>(i));
    });
    return values;
}

/// True if `holds` for every block. Stops soon after the first for which it does not.
Result<bool> allBlocks(std::size_t items, std::string_view step, Job& job,
                       const std::function<bool(const Block&)>& holds);

/// True if `holds` for any of 0 up to `count`, which are tried on every core.
bool anyInParallel(std::size_t count, const auto& holds)
{
    Job uncancellable;
    return !*allBlocks(count, {}, uncancellable, [&](const Block& block) {
        for (std::size_t i = block.first; i < block.end; ++i) {
            if (holds(static_cast<std::uint32_t>(i)))
                return false;
        }
        return true;
    });
}

/// Queues work for the threads that the whole program shares.
void offerToPool(std::function<void()> work);

/// Work that runs on another core while this thread goes on. If none has started it by the time that its result is
/// asked for, this thread does it, so waiting can never starve the pool.
template <typename T> class SideTask {
public:
    explicit SideTask(std::invocable auto work) : m_state(std::make_shared<State>())
    {
        m_state->work = std::packaged_task<T()>(std::move(work));
        m_result = m_state->work.get_future();
        m_state->isTaken = false;
        offerToPool([state = m_state] { state->runUnlessTaken(); });
    }
    SideTask(const SideTask&) = delete;
    SideTask& operator=(const SideTask&) = delete;
    /// Waits for work that has started, and drops any other.
    ~SideTask()
    {
        if (m_state->isTaken.exchange(true) && m_result.valid())
            m_result.wait();
    }

    /// Passes on what the work threw.
    T get()
    {
        m_state->runUnlessTaken();
        return m_result.get();
    }

private:
    struct State {
        std::atomic<bool> isTaken;
        std::packaged_task<T()> work;

        void runUnlessTaken()
        {
            if (!isTaken.exchange(true))
                work();
        }
    };

    std::shared_ptr<State> m_state;
    std::future<T> m_result;
};

template <std::invocable Work> SideTask(Work) -> SideTask<std::invoke_result_t<Work>>;

} // namespace psokiln
