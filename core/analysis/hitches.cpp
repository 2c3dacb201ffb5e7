#include "analysis/hitches.h"

#include "base/wording.h"

namespace psokiln {
namespace {

using Frames = std::span<const std::uint32_t>;

/// Those just before a frame, and those just after. The first frame is in neither.
std::array<Frames, 2> neighboursOf(Frames frames, std::size_t frame)
{
    constexpr std::size_t reach = 8;
    const std::size_t first = std::min(frame, std::max(frame, reach + 1) - reach);
    return {frames.subspan(first, frame - first),
            frames.subspan(frame + 1, std::min(reach, frames.size() - frame - 1))};
}

using Stretch = std::pair<std::int64_t, std::int64_t>;

/// The length of their union within the frame: threads that compile side by side hold it up only once.
std::uint32_t timeCovered(std::vector<Stretch> stretches, std::int64_t frameDuration)
{
    std::ranges::sort(stretches);
    std::int64_t total = 0;
    for (std::int64_t reached = 0; const auto& [start, end] : stretches) {
        const std::int64_t from = std::max(start, reached);
        reached = std::max(reached, std::min(end, frameDuration));
        total += std::max<std::int64_t>(0, reached - from);
    }
    return static_cast<std::uint32_t>(total);
}

} // namespace

std::vector<std::uint32_t> findHitches(const Timeline& timeline, std::uint32_t target)
{
    return indexesWhere(timeline.frames.size(), [&](std::uint32_t frame) {
        const std::uint32_t time = timeline.frames[frame];
        const auto isMostlyFaster = [time](Frames others) {
            const auto faster = std::ranges::count_if(others, [time](std::uint32_t it) { return it <= time / 2; });
            return 2 * faster >= std::ssize(others);
        };
        return frame > 0 && time > target + target / 2 &&
               std::ranges::all_of(neighboursOf(timeline.frames, frame), isMostlyFaster);
    });
}

int FrameBlame::percentExplained() const
{
    const std::uint32_t excess = duration - std::min(duration, usual);
    return excess == 0 ? 0 : static_cast<int>(100ULL * std::min(creating, excess) / excess);
}

std::string FrameBlame::verdict() const
{
    const auto made = static_cast<std::uint64_t>(std::ranges::count_if(suspects, &Suspect::wasMade));
    const auto bound = static_cast<std::uint64_t>(std::ranges::count_if(suspects, &Suspect::wasFirstBound));
    if (suspects.empty())
        return "No pipeline was made or first bound in it, so pipelines do not explain it.";
    const bool isSlow = duration / 2 >= usual;
    std::string making =
        made == 0 ? "No pipeline was made in it."
                  : fmt::format("Making {}{} took {}{}.", counted(made, "pipeline"), hasOverlap ? " in parallel" : "",
                                psokiln::duration(creating),
                                isSlow ? fmt::format(", which explains {} % of the delay", percentExplained()) : "");
    if (constexpr int most = 80; !isSlow || percentExplained() >= most)
        return making;
    if (bound == 0 && std::ranges::any_of(suspects, &Suspect::wasEditShown))
        return making + " An edit or a highlight first showed, so the delay may be PSO Kiln's and not the game's.";
    return making +
           (bound == 0 ? " Pipelines do not explain the rest."
                       : fmt::format(" {} first bound, which may explain the rest: some drivers finish compiling then.",
                                     counted(bound, "pipeline was", "pipelines were")));
}

Blame::Blame(const Archive& archive, std::shared_ptr<const Timeline> timeline) : m_timeline(std::move(timeline))
{
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        if (archive[i].recordedKey() != ContentId())
            m_byKey.try_emplace(archive[i].recordedKey(), i);
    }
    for (const Timeline::Event& event : m_timeline->events)
        m_longestCreation = std::max(m_longestCreation, event.duration);
}

FrameBlame Blame::of(std::uint32_t frame) const
{
    using Event = Timeline::Event;
    FrameBlame blame{frame, m_timeline->frames.at(frame)};
    std::vector<std::uint32_t> around;
    for (const Frames side : neighboursOf(m_timeline->frames, frame))
        around.insert(around.end(), side.begin(), side.end());
    std::ranges::sort(around);
    blame.usual = around.empty() ? 0 : around[(around.size() - 1) / 2];

    std::vector<Stretch> creations;
    std::unordered_map<ContentId, std::size_t> places;
    const auto suspect = [&](const Event& event) {
        // Those that could not be recorded have no key to tell them apart.
        const auto [place, isNew] = places.try_emplace(event.key, blame.suspects.size());
        FrameBlame::Suspect& it = isNew || event.key == ContentId()
                                      ? blame.suspects.emplace_back(FrameBlame::Suspect{event.key})
                                      : blame.suspects[place->second];
        it.pipeline = m_byKey.contains(event.key) ? m_byKey.at(event.key) : noPipeline;
        it.wasMade |= event.kind == Event::Kind::made;
        it.wasFirstBound |= event.kind == Event::Kind::firstBound;
        it.wasEditShown |= event.kind == Event::Kind::editShown;
        it.creation += event.duration;
    };
    // A creation is kept with the frame in which it ended, so those of later frames may reach back into this one.
    const std::vector<std::uint32_t>& frames = m_timeline->frames;
    std::int64_t start = 0;
    std::uint64_t onAllThreads = 0;
    for (std::uint32_t each = frame; each <= frames.size() && start - blame.duration <= m_longestCreation; ++each) {
        for (const Event& event : std::ranges::equal_range(m_timeline->events, each, {}, &Event::frame)) {
            const Stretch made(start + event.end - event.duration, start + event.end);
            if (each == frame || made.first < blame.duration) {
                creations.push_back(made);
                onAllThreads += timeCovered({made}, blame.duration);
                suspect(event);
            }
        }
        start += each < frames.size() ? frames[each] : 0;
    }
    blame.creating = timeCovered(std::move(creations), blame.duration);
    blame.hasOverlap = onAllThreads > blame.creating + blame.creating / 100; // Times are rounded.
    std::ranges::stable_sort(blame.suspects, std::greater(), &FrameBlame::Suspect::creation);
    return blame;
}

} // namespace psokiln
