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

/// The length of the union of the creations, within the frame: threads that compile side by side hold it up only once.
std::uint32_t timeCreating(std::span<const Timeline::Event> events, std::uint32_t frameDuration)
{
    auto spans = mapped(events, [&](const Timeline::Event& it) {
        return std::pair(it.end - std::min(it.end, it.duration), std::min(it.end, frameDuration));
    });
    std::ranges::sort(spans);
    std::uint32_t total = 0;
    for (std::uint32_t reached = 0; const auto& [start, end] : spans) {
        total += end - std::min(end, std::max(start, reached));
        reached = std::max(reached, end);
    }
    return total;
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
    const std::string making =
        made == 0 ? "No pipeline was made in it."
                  : fmt::format("Making {} took {}{}.", counted(made, "pipeline"), psokiln::duration(creating),
                                isSlow ? fmt::format(", which explains {} % of the delay", percentExplained()) : "");
    if (constexpr int most = 80; !isSlow || percentExplained() >= most)
        return making;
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

    const auto events = std::ranges::equal_range(m_timeline->events, frame, {}, &Event::frame);
    blame.creating = timeCreating(events, blame.duration);
    std::map<ContentId, FrameBlame::Suspect> suspects;
    for (const Event& event : events) {
        FrameBlame::Suspect& suspect = suspects[event.key];
        suspect.key = event.key;
        suspect.pipeline = m_byKey.contains(event.key) ? m_byKey.at(event.key) : noPipeline;
        (event.kind == Event::Kind::made ? suspect.wasMade : suspect.wasFirstBound) = true;
        suspect.creation += event.duration;
    }
    blame.suspects = mapped(suspects, [](const auto& it) { return it.second; });
    std::ranges::stable_sort(blame.suspects, std::greater(), &FrameBlame::Suspect::creation);
    return blame;
}

} // namespace psokiln
