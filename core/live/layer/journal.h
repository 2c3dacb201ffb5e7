#pragma once

#include "live/link/messages.h"

#include <psokiln/pso/pipeline.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <thread>

namespace psokiln::live {

struct Look;

/// All the pipelines of a device that have one content. It lasts as long as the device.
struct Known {
    std::atomic<const Look*> look = nullptr; ///< Null while it is drawn as the game made it.
    std::atomic<bool> hasLabel = false;
    News::Use use; ///< Only for the Journal, like the next.
    const Look* lastShown = nullptr;
    Key key{};
    pso::Manifest manifest;
    pso::ComponentLocations components{};
};

struct Bind {
    Known* pipeline;
    const Look* look;
};

/// Gathers news from the game's threads until the recorder takes it. Its memory grows with the distinct pipelines, and
/// otherwise stays bounded however long that takes.
class Journal {
public:
    using Clock = std::chrono::steady_clock;

    explicit Journal(News::Program program) : m_program(std::move(program)) {}

    Known& add(const pso::SerializedPipeline& pipeline);
    /// Null if the game has made no such pipeline.
    Known* find(Key key);

    /// On the thread that made it.
    void noteCreation(Key key, Clock::time_point start, Clock::time_point end);
    void noteSubmitted(std::span<const Bind> binds);
    void notePresent();
    void noteName(Key key, std::uint8_t of, std::string_view text);
    void noteAnswer(Key key, std::string whyNot);
    void noteSkipped(const std::string& why, std::uint64_t count = 1);

    /// Many new pipelines take several calls, and come before all else.
    News take();
    bool hasUnsentPipelines() const;
    /// True if its lock does not come free in that time.
    bool isStuck(Clock::duration patience) const { return !std::unique_lock(m_mutex, patience); }

private:
    bool hasRoom(const auto& list, std::size_t most);
    std::uint32_t frame() const { return static_cast<std::uint32_t>(m_news.frames.size()); }

    const News::Program m_program;
    mutable std::timed_mutex m_mutex;
    std::unordered_map<Key, Known> m_pipelines;
    std::unordered_map<ContentId, SharedBytes> m_components;
    std::deque<std::pair<const Known*, std::vector<SharedBytes>>> m_unsent; // With the components that are new.
    std::vector<Known*> m_used;
    News m_news;
    Clock::time_point m_frameStart = Clock::now();
    std::unordered_map<std::thread::id, std::uint32_t> m_threads{{std::this_thread::get_id(), 1}};
};

} // namespace psokiln::live
