#include "live/layer/handle_table.h"
#include "live/layer/journal.h"
#include "support/test_main.h"

#include <random>
#include <set>

using namespace psokiln;

/// What the layer keeps for a game's threads. It starts no program, which would confuse ThreadSanitizer.
class JournalTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aJournalThatNobodyReadsStopsGrowingAndCountsWhatItDrops()
    {
        live::Journal journal({});
        constexpr std::size_t frames = 300'000;
        for (std::size_t i = 0; i < frames; ++i)
            journal.notePresent();
        const live::News news = journal.take();
        QVERIFY(news.frames.size() < frames);
        QCOMPARE(news.frames.size() + news.skipped.begin()->second, frames);
    }

    void aHandleIsFoundWhileOthersComeAndGo()
    {
        live::HandleTable<std::uint64_t, 2> table;
        std::array<std::uint64_t, 64> values{};
        std::atomic<int> wrong = 0;
        const auto work = [&](std::uint64_t first) {
            std::mt19937 random(first);
            std::set<std::uint64_t> held;
            for (int i = 0; i < 20'000; ++i) {
                const std::uint64_t handle = first + 2 * (random() % 31);
                wrong += table.find(handle) != (held.contains(handle) ? &values[handle] : nullptr);
                if (held.insert(handle).second)
                    table.set(handle, &values[handle]);
                else if (held.erase(handle); table.take(handle) != &values[handle])
                    ++wrong;
            }
        };
        std::thread other(work, 1);
        work(2);
        other.join();
        QCOMPARE(wrong.load(), 0);
    }

    void eachBindOfSeveralThreadsIsTakenOnce()
    {
        constexpr std::uint64_t frames = 5000;
        live::Journal journal({});
        live::Known pipeline;
        const auto draw = [&] {
            for (std::uint64_t i = 0; i < frames; ++i) {
                journal.noteSubmitted(std::array{live::Bind{&pipeline, nullptr}});
                journal.notePresent();
            }
        };
        const std::array<std::jthread, 2> threads{std::jthread(draw), std::jthread(draw)};
        std::uint64_t binds = 0;
        for (std::size_t taken = 0; taken < threads.size() * frames;) {
            const live::News news = journal.take();
            taken += news.frames.size();
            for (const live::News::Use& use : news.uses)
                binds += use.binds;
        }
        QCOMPARE(binds, threads.size() * frames);
    }
};

KILN_TEST(JournalTest)
#include "journal_test.moc"
