#pragma once

#include "model/archive.h"

/// The frames of a recording that took too long, and the pipelines that are to blame. Times are in microseconds.
namespace psokiln {

inline constexpr int usualFrameRate = 60;
inline constexpr int highestFrameRate = 1000;

constexpr std::uint32_t frameTimeFor(int framesPerSecond)
{
    return 1'000'000 / static_cast<std::uint32_t>(framesPerSecond);
}

/// Frames that wait for the screen's refresh come a little early or late.
constexpr bool keepsTo(std::uint32_t target, std::uint32_t frameTime)
{
    return frameTime <= target + target / 10;
}

/// A hitch takes half as long again as the target, and twice as long as most frames both before and after it. So a
/// slow stretch is none, and neither is the first frame, in which the program starts.
std::vector<std::uint32_t> findHitches(const Timeline& timeline, std::uint32_t target);

/// What became of pipelines in one frame.
struct FrameBlame {
    struct Suspect {
        ContentId key{};
        PipelineIndex pipeline = noPipeline; ///< None if the archive does not have it.
        bool wasMade = false;
        bool wasFirstBound = false;
        bool wasEditShown = false;
        std::uint64_t creation = 0; ///< How long the driver took to make it.
    };

    std::uint32_t frame = 0;
    std::uint32_t duration = 0;
    std::uint32_t usual = 0;       ///< The median of the frames around it.
    std::uint32_t creating = 0;    ///< For how long in this frame at least one thread was making a pipeline.
    std::vector<Suspect> suspects; ///< The slowest first.
    bool hasOverlap = false;       ///< Some were made at the same time.

    /// Of the time past the usual, the percentage that making pipelines accounts for.
    int percentExplained() const;
    /// One or two sentences on whether pipelines explain it.
    std::string verdict() const;
};

class Blame {
public:
    Blame(const Archive& archive, std::shared_ptr<const Timeline> timeline);

    FrameBlame of(std::uint32_t frame) const;

private:
    std::shared_ptr<const Timeline> m_timeline;
    std::unordered_map<ContentId, PipelineIndex> m_byKey;
    std::uint32_t m_longestCreation = 0;
};

} // namespace psokiln
