#include "base/parallel.h"

#include <QScopeGuard>
#include <QThreadPool>

#include <deque>
#include <thread>

namespace psokiln {

unsigned threadCount()
{
    static const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
    const int wanted = qEnvironmentVariableIntValue("PSOKILN_THREADS");
    return wanted > 0 ? static_cast<unsigned>(wanted) : cores;
}

void offerToPool(std::function<void()> work)
{
    static QThreadPool pool; // Not the global one, whose tasks wait for these.
    if (const unsigned count = threadCount(); count > 1) {
        pool.setMaxThreadCount(static_cast<int>(count));
        pool.start(std::move(work));
    }
}

Result<> forEachInParallel(std::size_t count, std::string_view step, Job& job,
                           const std::function<IndexedWork()>& makeWork)
{
    std::atomic<std::size_t> next = 0;
    const auto drain = [&](const std::function<Result<>(std::size_t index)>& beforeEach) -> Result<> {
        const auto stopOthers = qScopeGuard([&] { next = count; }); // This matters after a cancel or an exception.
        const IndexedWork work = next < count ? makeWork() : nullptr;
        for (std::size_t index = next++; index < count; index = next++) {
            KILN_CHECK(beforeEach(index));
            work(index);
        }
        return {};
    };
    if (count == 0)
        return {};
    KILN_CHECK(job.advance(step, 0, count)); // Reports once, even if the helpers then do it all.
    std::deque<SideTask<Result<>>> helpers;
    for (std::size_t i = 1; i < std::min<std::size_t>(threadCount(), count); ++i)
        helpers.emplace_back([&] { return drain([](std::size_t) { return Result<>(); }); });
    Result<> outcome = drain([&](std::size_t index) { return job.advance(step, index, count); });
    for (auto& helper : helpers)
        KILN_CHECK(helper.get());
    return outcome;
}

void forEachInParallel(std::size_t count, const IndexedWork& work)
{
    Job uncancellable;
    std::ignore = forEachInParallel(count, {}, uncancellable, [&] { return std::cref(work); });
}

Result<> forEachBlock(std::size_t items, std::string_view step, Job& job, const BlockWork& work, std::size_t size)
{
    return forEachInParallel(blockCount(items, size), step, job,
                             [&] { return [&, work](std::size_t number) { work(Block::of(number, items, size)); }; });
}

Result<bool> allBlocks(std::size_t items, std::string_view step, Job& job,
                       const std::function<bool(const Block&)>& holds)
{
    std::atomic<bool> allHold = true;
    KILN_CHECK(forEachBlock(items, step, job, [&](const Block& block) {
        if (allHold && !holds(block))
            allHold = false;
    }));
    return allHold.load();
}

} // namespace psokiln
