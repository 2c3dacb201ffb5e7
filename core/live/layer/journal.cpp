#include "live/layer/journal.h"

namespace psokiln::live {
namespace {

// While the recorder reads nothing, no more than these wait for it.
constexpr std::size_t mostWaitingFrames = 1U << 18;
constexpr std::size_t mostWaitingEvents = 1U << 16;

std::uint32_t microsecondsIn(Journal::Clock::duration time)
{
    const std::int64_t count = std::chrono::duration_cast<std::chrono::microseconds>(time).count();
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(count, 0, UINT32_MAX));
}

} // namespace

bool Journal::hasRoom(const auto& list, std::size_t most)
{
    if (list.size() >= most)
        ++m_news.skipped["The recorder fell too far behind to take these frames, creation times or names."];
    return list.size() < most;
}

Known& Journal::add(const pso::SerializedPipeline& pipeline)
{
    const Bytes hints = pipeline.components[pso::Slot::hints].stored.view();
    const Key key = keyOf(pipeline.manifest, hints.empty() ? pso::State(pso::Slot::hints) : *pso::State::decode(hints));
    const std::scoped_lock lock(m_mutex);
    const auto [entry, isNew] = m_pipelines.try_emplace(key);
    Known& known = entry->second;
    if (!isNew)
        return known;
    known.key = key;
    known.manifest = pipeline.manifest;
    std::vector<SharedBytes>& unsent = m_unsent.emplace_back(&known, std::vector<SharedBytes>()).second;
    for (const pso::Slot slot : pso::allSlots) {
        const pso::Component& component = pipeline.components[slot];
        if (component.size == 0)
            continue;
        const auto [kept, isFirst] = m_components.try_emplace(component.id, component.stored);
        known.components[slot] = kept->second.view();
        if (isFirst)
            unsent.push_back(kept->second);
    }
    return known;
}

Known* Journal::find(Key key)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_pipelines.find(key);
    return found == m_pipelines.end() ? nullptr : &found->second;
}

void Journal::noteCreation(Key key, Clock::time_point start, Clock::time_point end)
{
    const std::scoped_lock lock(m_mutex);
    const std::uint32_t thread = m_threads.try_emplace(std::this_thread::get_id(), m_threads.size() + 1).first->second;
    if (hasRoom(m_news.creations, mostWaitingEvents))
        m_news.creations.push_back(
            {key, frame(), thread, microsecondsIn(end - m_frameStart), microsecondsIn(end - start)});
}

void Journal::noteSubmitted(std::span<const Bind> binds)
{
    const std::scoped_lock lock(m_mutex);
    for (const auto [pipeline, look] : binds) {
        News::Use& use = pipeline->use;
        if (use.binds == 0) {
            use = {pipeline->key, frame()};
            m_used.push_back(pipeline);
        }
        use.lastFrame = frame();
        ++use.binds;
        if (look != pipeline->look.load(std::memory_order_relaxed))
            ++use.outdated;
        else if (look && std::exchange(pipeline->lastShown, look) != look && hasRoom(m_news.shown, mostWaitingEvents))
            m_news.shown.push_back({pipeline->key, frame()});
    }
}

void Journal::notePresent()
{
    const std::scoped_lock lock(m_mutex);
    const Clock::time_point start = std::exchange(m_frameStart, Clock::now());
    if (hasRoom(m_news.frames, mostWaitingFrames))
        m_news.frames.push_back(microsecondsIn(m_frameStart - start));
}

void Journal::noteName(Key key, std::uint8_t of, std::string_view text)
{
    const std::scoped_lock lock(m_mutex);
    if (hasRoom(m_news.names, mostWaitingEvents))
        m_news.names.push_back({key, of, std::string(text.substr(0, News::Name::longest))});
}

void Journal::noteAnswer(Key key, std::string whyNot)
{
    const std::scoped_lock lock(m_mutex);
    m_news.answers[key] = std::move(whyNot);
}

void Journal::noteSkipped(const std::string& why, std::uint64_t count)
{
    const std::scoped_lock lock(m_mutex);
    m_news.skipped[why] += count;
}

News Journal::take()
{
    constexpr std::size_t usualSize = 4U << 20;
    News news;
    std::vector<decltype(m_unsent)::value_type> pipelines;
    {
        const std::scoped_lock lock(m_mutex);
        for (std::size_t size = 0; size < usualSize && !m_unsent.empty(); m_unsent.pop_front()) {
            size += sizeof(pso::Manifest);
            for (const SharedBytes& component : pipelines.emplace_back(std::move(m_unsent.front())).second)
                size += component.size();
        }
        if (m_unsent.empty()) {
            news = std::exchange(m_news, {});
            for (Known* pipeline : std::exchange(m_used, {}))
                news.uses.push_back(std::exchange(pipeline->use, {}));
        }
    }
    news.program = m_program;
    for (const auto& [pipeline, components] : pipelines) {
        news.manifests.push_back(pipeline->manifest.encode());
        news.components.insert(news.components.end(), components.begin(), components.end());
    }
    return news;
}

bool Journal::hasUnsentPipelines() const
{
    const std::scoped_lock lock(m_mutex);
    return !m_unsent.empty();
}

} // namespace psokiln::live
